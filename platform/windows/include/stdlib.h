// Adds absolute paths, which have the form /C:/folder/file or /UNC:/server/share/file, and an
// immediate exit that leaves the console as it was found.
#include_next <stdlib.h>

#ifndef NNVET_WINDOWS_STDLIB_H
#define NNVET_WINDOWS_STDLIB_H

// `resolved` must be NULL.
char *realpath(const char *path, char *resolved);
// Drops "." and "..", and follows no link.
char *windows_full_path(const char *path);

// Only commands have it (program/start.c).
_Noreturn void windows_exit(int status);
#define _Exit windows_exit // NOLINT(bugprone-reserved-identifier)

#endif
