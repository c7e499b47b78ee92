// The words, numbers and strings of the text form. After the first syntax error every function
// returns a harmless value and the scanner is at the end, so callers need not test each step.
#ifndef NNVET_FORMATS_TEXT_SCANNER_H
#define NNVET_FORMATS_TEXT_SCANNER_H

#include "base/vector.h"
#include "formats/reading.h"

typedef struct {
  Reading *reading;
  const char *next;
  const char *end;
  uint32_t line;
} Scanner;

// Appends `count` items. Stops the scanner when memory runs out.
void scan_push(Scanner *self, Vector *vector, const void *items, size_t count, size_t item_size);

Scanner scan_open(Reading *reading, const uint8_t *bytes, size_t size);
void scan_stop(Scanner *self, ReadStatus status, const char *rule, Message message);
// A syntax error that quotes what comes next.
void scan_expected(Scanner *self, const char *what);

// Moves to the next line with a statement on it. Returns false at the end.
bool scan_statement(Scanner *self);
// The next character on this line that is not a space or in a comment, or '\n'.
char scan_peek(Scanner *self);
bool scan_accept(Scanner *self, char symbol);
// For one of =[]}%".
void scan_require(Scanner *self, char symbol);
// Call before each item of a list that ends in `close`. Commas between items are optional.
bool scan_more(Scanner *self, char close);

// Letters, digits, '_' and '.'. Empty if none is next.
Text scan_word(Scanner *self);
bool scan_keyword(Scanner *self, const char *keyword);
int64_t scan_integer(Scanner *self, int64_t least, int64_t most);
double scan_real(Scanner *self);
Element scan_type(Scanner *self);
Text scan_string(Scanner *self);
// A list of them in brackets, as Texts.
Vector scan_strings(Scanner *self);
// A list in brackets, or one number. For integer types, BOOL, F32 and F64.
Array scan_array(Scanner *self, Element element);

#endif
