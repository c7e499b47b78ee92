#include "report/serial_names.h"

static bool take_prefix(Text *text, Text prefix) {
  bool has_it = prefix.length > 0 && text->length >= prefix.length &&
                text_equal((Text){text->chars, prefix.length}, prefix);
  if (has_it) {
    *text = (Text){text->chars + prefix.length, text->length - prefix.length};
  }
  return has_it;
}

static bool is_number(Text text) {
  size_t digits = 0;
  while (digits < text.length && text.chars[digits] >= '0' && text.chars[digits] <= '9') {
    digits++;
  }
  return digits > 0 && digits == text.length;
}

bool is_serial_name(Text name, Text op) {
  Text rest = name;
  take_prefix(&rest, text_of("node_"));
  if (!take_prefix(&rest, op) || !text_starts_with(rest, "_")) {
    return is_number(name);
  }
  while (text_starts_with(rest, "_")) {
    take_prefix(&rest, text_of("_"));
  }
  return is_number(rest);
}
