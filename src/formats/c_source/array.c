#include "formats/c_source/array.h"

#include "formats/c_source/constants.h"
#include "formats/c_source/declaration.h"
#include "formats/tflite/tflite.h"

enum { HEADER_SIZE = 8 };

// Numbers between commas, or adjacent strings.
typedef struct {
  size_t size;
  Token first;
  Token last; // the one that is not part of it
} Run;

static void emit(Run *run, int32_t value, uint8_t *bytes, size_t room) {
  if (run->size < room) {
    bytes[run->size] = (uint8_t)value;
  }
  run->size++;
}

static void take_strings(Lexer *lexer, Run *run, uint8_t *bytes, size_t room) {
  for (; run->last.kind == TOKEN_STRING; run->last = lexer_take(lexer)) {
    for (Text rest = run->last.text; rest.length > 0;) {
      int32_t value = take_string_byte(&rest);
      if (value < 0) {
        return;
      }
      emit(run, value, bytes, room);
    }
  }
}

static void take_numbers(Lexer *lexer, Run *run, uint8_t *bytes, size_t room) {
  bool separated = true;
  while (separated) {
    bool negative = token_is_mark(run->last, '-');
    run->last = negative ? lexer_take(lexer) : run->last;
    int32_t value = token_integer(run->last);
    if (value < 0 || value > (negative ? -INT8_MIN : UINT8_MAX)) {
      return;
    }
    emit(run, negative ? -value : value, bytes, room);
    separated = lexer_accept(lexer, ',');
    run->last = lexer_take(lexer);
  }
}

// Stores as many of its bytes as there is room for. The run is empty if the next token starts none.
static Run take_run(Lexer *lexer, uint8_t *bytes, size_t room) {
  Token first = lexer_take(lexer);
  Run run = {0, first, first};
  if (first.kind == TOKEN_STRING) {
    take_strings(lexer, &run, bytes, room);
  } else {
    take_numbers(lexer, &run, bytes, room);
  }
  return run;
}

// Returns an empty run if there is no more. Otherwise `start` is where it can be read again.
static Run find_model(Lexer *lexer, Lexer *start) {
  Run run;
  do {
    uint8_t header[HEADER_SIZE] = {0};
    *start = *lexer;
    run = take_run(lexer, header, sizeof header);
    if (run.size >= HEADER_SIZE && is_tflite(header, sizeof header)) {
      return run;
    }
  } while (run.last.kind != TOKEN_END);
  return (Run){0};
}

bool has_model_array(const uint8_t *source, size_t size) {
  Lexer lexer = lexer_open(source, size);
  Lexer start;
  return find_model(&lexer, &start).size > 0;
}

// A list with no braces, as `xxd -i` writes for its standard input, ends with the file.
static bool ends_properly(Run run) {
  bool after_string = run.first.kind == TOKEN_STRING && run.last.kind == TOKEN_MARK;
  return after_string || token_is_mark(run.last, '}') || run.last.kind == TOKEN_END;
}

static Place on_line(uint32_t line) {
  Place place = in_file();
  place.line = line;
  return place;
}

static void check_stated_sizes(Reading *reading, Lexer source, Declaration declaration, Run run) {
  static const char *const suffixes[] = {"_len", "_length", "_size"};
  if (declaration.size >= 0 && (size_t)declaration.size < run.size) {
    reading_report(reading, "file/array-size", on_line(run.first.line),
                   SAY("the array is declared with {} element{s}, but the model has {} bytes",
                       arg(declaration.size), arg(run.size)));
    return;
  }
  size_t with_terminator = run.size + (run.first.kind == TOKEN_STRING);
  for (size_t i = 0; declaration.name.length > 0 && i < COUNT_OF(suffixes); i++) {
    NamedNumber length = find_named_number(source, declaration.name, suffixes[i]);
    size_t stated = (size_t)length.value;
    if (length.value >= 0 && length.value != declaration.size && stated != run.size &&
        stated != with_terminator) {
      reading_report(reading, "file/array-length", on_line(length.name.line),
                     SAY("{} is {}, but the array has {} bytes", arg(length.name.text),
                         arg(length.value), arg(run.size)));
    }
  }
}

void read_model_array(Reading *reading, const uint8_t *source, size_t size) {
  Lexer lexer = lexer_open(source, size);
  Lexer start;
  Lexer other_start;
  Run run = find_model(&lexer, &start);
  if (!ends_properly(run)) {
    reading_stop(
        reading, READ_REFUSED, "file/array", on_line(run.last.line),
        SAY("the model's array has {} after {} byte{s}, expected a byte, a comma or its end",
            arg(run.last.text), arg(run.size)));
    return;
  }
  Run other = find_model(&lexer, &other_start);
  if (other.size > 0) {
    reading_stop(
        reading, READ_REFUSED, "file/array", on_line(other.first.line),
        SAY("the file holds a second model, after the one on line {}", arg(run.first.line)));
    return;
  }
  Declaration declaration = read_declaration(lexer_open(source, size), run.first);
  if (has_wide_elements(declaration)) {
    reading_stop(reading, READ_REFUSED, "file/array", on_line(run.first.line),
                 SAY("the array's elements are {}, so in memory its bytes lie apart and are no "
                     "model; declare them as unsigned char",
                     arg(declaration.element_type)));
    return;
  }
  uint8_t *bytes = arena_take(reading->findings.arena, run.size, 1);
  if (bytes) {
    take_run(&start, bytes, run.size);
    read_tflite(reading, bytes, run.size);
    check_stated_sizes(reading, lexer_open(source, size), declaration, run);
  }
}
