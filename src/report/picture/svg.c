// Prints a diagram as inline SVG. Its looks are in the style sheet.
#include <math.h>

#include "report/picture/layout.h"
#include "report/picture/markup.h"

// A wider picture scrolls, since its text would get too small.
enum { WIDEST_SHRUNK = 1500, BASELINE = 11, ARROW_LENGTH = 6 };

// Arrows from different sides meet a box at different points, in the order in which they come.
static double entry_point(const Slot *box, const Slot *source) {
  double reach = box->width * 0.4;
  double distance = source->x - box->x;
  return reach > 0 ? box->x + reach * distance / hypot(distance, 1.5 * reach) : box->x;
}

static void write_segment(FILE *out, const Layout *layout, Segment segment) {
  const Slot *upper = &layout->slots[segment.upper];
  const Slot *lower = &layout->slots[segment.lower];
  double start_x = segment.points_up ? entry_point(upper, lower) : upper->x;
  double start_y = upper->y + upper->height / 2;
  double end_x = entry_point(lower, upper);
  double end_y = lower->y - lower->height / 2;
  // It bends only between the layers, where no box is.
  double bend_start = upper->y + upper->layer_height / 2;
  double bend_end = lower->y - lower->layer_height / 2 - (segment.points_down ? ARROW_LENGTH : 0);
  double middle = (bend_start + bend_end) / 2;
  const char *tone = tone_name(segment.tone);
  fprintf(out, "<path class=\"edge %s\" d=\"M%.0f %.0fV%.0fC%.0f %.0f %.0f %.0f %.0f %.0fV%.0f\"/>",
          tone, start_x, start_y, bend_start, start_x, middle, end_x, middle, end_x, bend_end,
          end_y - (segment.points_down ? ARROW_LENGTH / 2.0 : 0));
  if (segment.points_down || segment.points_up) {
    fprintf(out, "<path class=\"arrow %s\" d=\"M%.0f %.0fl-4 %dh8z\"/>", tone,
            segment.points_down ? end_x : start_x, segment.points_down ? end_y : start_y,
            segment.points_down ? -ARROW_LENGTH : ARROW_LENGTH);
  }
  fputc('\n', out);
}

static void write_box(FILE *out, const Box *box, const Slot *slot) {
  static const char *const kinds[] = {"node", "fold", "value", "constant", "port", "rest"};
  static const char *const styles[] = {" class=\"title\"", "", " class=\"faint\"",
                                       " class=\"marked\""};
  double top = slot->y - slot->height / 2;
  fprintf(out, "<g class=\"%s %s\">", kinds[box->kind], tone_name(box->tone));
  if (box->tooltip) {
    fputs("<title>", out);
    write_markup(out, box->tooltip);
    fputs("</title>", out);
  }
  fprintf(out, "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" rx=\"%d\"/>",
          slot->x - slot->width / 2, top, slot->width, slot->height,
          box->kind == BOX_NODE || box->kind == BOX_FOLD ? 3 : 11);
  for (uint32_t i = 0; i < box->line_count; i++) {
    fprintf(out, "<text%s x=\"%.0f\" y=\"%.0f\">", styles[box->lines[i].style], slot->x,
            top + BOX_PADDING + BASELINE + i * LINE_HEIGHT);
    write_markup(out, box->lines[i].text);
    fputs("</text>", out);
  }
  fputs("</g>\n", out);
}

void write_diagram_figure(FILE *out, const Diagram *diagram, const char *description) {
  if (diagram->boxes.count == 0) {
    return;
  }
  Layout layout = lay_out(diagram);
  if (diagram->scribe->arena->exhausted) {
    return;
  }
  fprintf(out,
          "<figure><svg class=\"diagram%s\" role=\"img\" aria-label=\"%s\" width=\"%.0f\" "
          "height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">\n",
          layout.width <= WIDEST_SHRUNK ? " shrinks" : "", description, layout.width, layout.height,
          layout.width, layout.height);
  for (size_t i = 0; i < layout.segment_count; i++) {
    write_segment(out, &layout, layout.segments[i]);
  }
  for (size_t i = 0; i < diagram->boxes.count; i++) {
    write_box(out, diagram_box(diagram, i), &layout.slots[i]);
  }
  fputs("</svg></figure>\n", out);
}
