// Names releases, and looks operators up in a history.
#include "check/history.h"

enum { RELEASE_PARTS = 3, MONTHS = 12, FEBRUARY = 2, YEAR_DIGITS = 4, PART_DIGITS = 2 };

static uint32_t last_day(uint32_t year, uint32_t month) {
  static const uint8_t days[MONTHS] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  return days[month - 1] + (uint32_t)(month == FEBRUARY && year % 4 == 0);
}

// Returns how many parts the name has, or 0 if it is malformed.
static size_t read_parts(const char *at, bool dated, uint32_t *parts) {
  for (size_t count = 1; count <= RELEASE_PARTS; count++) {
    size_t most = dated && count == 1 ? YEAR_DIGITS : PART_DIGITS;
    size_t digits = 0;
    for (; digits < most && *at >= '0' && *at <= '9'; digits++) {
      parts[count - 1] = parts[count - 1] * 10 + (uint32_t)(*at++ - '0');
    }
    if (digits < (dated ? most : 1)) {
      return 0;
    }
    if (*at == '\0') {
      return count;
    }
    if (*at++ != (dated ? '-' : '.')) {
      return 0;
    }
  }
  return 0;
}

static Release date_of(const uint32_t *parts, bool has_day) {
  if (parts[1] < 1 || parts[1] > MONTHS) {
    return NO_RELEASE;
  }
  uint32_t last = last_day(parts[0], parts[1]);
  uint32_t day = has_day ? parts[2] : last;
  return day >= 1 && day <= last ? RELEASE(parts[0], parts[1], day) : NO_RELEASE;
}

Release release_named(const History *history, const char *name) {
  uint32_t parts[RELEASE_PARTS] = {0};
  size_t count = read_parts(name, history->dated, parts);
  if (count < 2) {
    return NO_RELEASE;
  }
  Release release = history->dated ? date_of(parts, count == RELEASE_PARTS)
                                   : RELEASE(parts[0], parts[1], parts[2]);
  // The newest release's whole month, or all of its patches, count as covered.
  Release last = history->newest | UINT8_MAX;
  return release >= history->oldest && release <= last ? release : NO_RELEASE;
}

static char *write_part(char *at, uint32_t part, bool padded) {
  uint32_t unit = padded ? 10 : 1;
  while (part / unit >= 10) {
    unit *= 10;
  }
  for (; unit > 0; unit /= 10) {
    *at++ = (char)('0' + part / unit % 10);
  }
  return at;
}

ReleaseName release_name(const History *history, Release release) {
  ReleaseName name = {{0}};
  const uint32_t parts[] = {release >> 16, release >> 8 & UINT8_MAX, release & UINT8_MAX};
  char *at = write_part(name.text, parts[0], false);
  for (size_t i = 1; i < (parts[2] > 0 ? RELEASE_PARTS : 2); i++) {
    *at++ = history->dated ? '-' : '.';
    at = write_part(at, parts[i], history->dated);
  }
  return name;
}

const Timeline *history_timeline(const History *history, const Op *op) {
  for (const Timeline *const *list = history->timelines; op && *list; list++) {
    for (const Timeline *timeline = *list; timeline->op; timeline++) {
      if (timeline->op[0] == op->name[0] && strcmp(timeline->op, op->name) == 0) {
        return timeline;
      }
    }
  }
  return NULL;
}

const Milestone *version_milestone(const Timeline *timeline, int32_t version) {
  for (const Milestone *row = timeline->milestones; row && row->feature; row++) {
    if (row->version == version && version != 0) {
      return row;
    }
  }
  return NULL;
}

static Release later(Release a, Release b) { return a > b ? a : b; }

Release release_of_opcode(const History *history, const Opcode *opcode) {
  if (!opcode->op || !in_range(op_versions(opcode->op), opcode->version)) {
    return NO_RELEASE;
  }
  const Timeline *timeline = history_timeline(history, opcode->op);
  if (!timeline) {
    return history->oldest;
  }
  const Milestone *stamp = version_milestone(timeline, opcode->version);
  return later(later(history->oldest, timeline->since), stamp ? stamp->since : NO_RELEASE);
}
