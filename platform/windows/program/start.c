// Starts a command as POSIX would: with arguments in UTF-8, wildcards expanded, and streams that
// pass bytes as they are.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

#include "../wide.h"

enum { EXIT_TROUBLE = 2 };

// The build gives the command's `main` this name.
int portable_main(int argc, char **argv);
int wmain(int argc, wchar_t **wide_arguments);

// The C runtime expands wildcards if this is set, since the shells of Windows do not.
int _dowildcard = -1; // NOLINT(bugprone-reserved-identifier)

static UINT former_code_page;

static void restore_console(void) {
  fflush(stdout);
  SetConsoleOutputCP(former_code_page);
}

_Noreturn void windows_exit(int status) {
  restore_console();
  _exit(status);
}

static void prepare_stream(FILE *stream) {
  _setmode(fileno(stream), O_BINARY);
  HANDLE handle = handle_of(fileno(stream));
  DWORD mode = 0;
  if (stream != stdin && GetConsoleMode(handle, &mode)) {
    SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

int wmain(int argc, wchar_t **wide_arguments) {
  static char **arguments;
  arguments = calloc((size_t)argc + 1, sizeof *arguments);
  for (int i = 0; i < argc; i++) {
    if (!arguments || (arguments[i] = narrow_text(wide_arguments[i])) == NULL) {
      fputs("nnvet: out of memory\n", stderr);
      return EXIT_TROUBLE;
    }
  }
  prepare_stream(stdin);
  prepare_stream(stdout);
  prepare_stream(stderr);
  former_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  atexit(restore_console);
  return portable_main(argc, arguments);
}
