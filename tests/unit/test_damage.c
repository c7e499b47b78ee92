// No truncation or changed byte of a model upsets the sanitizers.
// Usage: test_damage [--every-value] FILE...
#include <nnvet/nnvet.h>

#include "testing.h"

static char **paths;
static bool every_value;
static FILE *sink;

// Checks a copy of exactly this size, so that a read past its end is seen.
static nnvet_verdict verdict_of(const uint8_t *bytes, size_t size) {
  uint8_t *copy = malloc(size > 0 ? size : 1);
  memcpy(copy, bytes, size);
  nnvet_model *model = nnvet_model_from_bytes(copy, size);
  nnvet_report *report = nnvet_check(model, NULL);
  nnvet_verdict verdict = nnvet_report_verdict(report);
  for (size_t i = 0; i < nnvet_report_finding_count(report); i++) {
    assert_null(strstr(nnvet_report_finding(report, i)->rule, "/internal"));
  }
  assert_true(verdict == NNVET_VALID || nnvet_report_finding_count(report) > 0);
  assert_true(nnvet_report_write(report, "model", NNVET_FORMAT_TEXT, sink));
  assert_true(nnvet_report_write(report, "model", NNVET_FORMAT_JSON, sink));
  assert_int_equal(nnvet_model_write_text(model, sink), nnvet_model_has_graph(model));
  nnvet_report_free(report);
  nnvet_model_free(model);
  free(copy);
  return verdict;
}

// A protobuf may end after any field. Cut off before its local functions, an ONNX model is well
// formed, and their calls are unchecked.
static bool has_unchecked_node(const uint8_t *bytes, size_t size) {
  nnvet_model *model = nnvet_model_from_bytes(bytes, size);
  nnvet_report *report = nnvet_check(model, NULL);
  bool found = nnvet_report_unchecked(report) > 0;
  nnvet_report_free(report);
  nnvet_model_free(model);
  return found;
}

static void truncations_are_noticed(void **state) {
  (void)state;
  for (char **path = paths; *path; path++) {
    File file = read_file(*path);
    bool binary = strstr(*path, ".nnvet") == NULL;
    bool protobuf = strstr(*path, ".onnx") != NULL;
    for (size_t size = 0; size < file.size; size++) {
      nnvet_verdict verdict = verdict_of(file.bytes, size);
      if (verdict == NNVET_VALID && protobuf) {
        assert_true(has_unchecked_node(file.bytes, size));
        continue;
      }
      // A FlatBuffer may end in a few bytes of padding, and a text may end after any line.
      assert_true(verdict != NNVET_VALID || !binary || size + 16 > file.size);
    }
    free(file.bytes);
  }
}

static bool is_telling_change(unsigned old, unsigned value) {
  unsigned flipped = old ^ value;
  return flipped == 1 || flipped == 4 || flipped == 0x80 || value == 0 || value == 0xFF;
}

static void changed_bytes_are_survived(void **state) {
  (void)state;
  for (char **path = paths; *path; path++) {
    File file = read_file(*path);
    size_t refused = 0;
    for (size_t at = 0; at < file.size; at++) {
      uint8_t old = file.bytes[at];
      for (unsigned value = 0; value <= UINT8_MAX; value++) {
        if (value != old && (every_value || is_telling_change(old, value))) {
          file.bytes[at] = (uint8_t)value;
          refused += verdict_of(file.bytes, file.size) != NNVET_VALID;
        }
      }
      file.bytes[at] = old;
    }
    assert_true(refused > file.size / 2);
    free(file.bytes);
  }
}

int main(int argc, char **argv) {
  every_value = argc > 1 && strcmp(argv[1], "--every-value") == 0;
  paths = argv + 1 + every_value;
  sink = fopen("/dev/null", "w");
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(truncations_are_noticed),
      cmocka_unit_test(changed_bytes_are_survived),
  };
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  fclose(sink);
  return failures;
}
