// Measures a whole process. A child's peak memory starts at its parent's, so Python cannot do this.
// Usage: meter PROGRAM ARGUMENT... Prints nanoseconds, and the peak resident memory in KiB.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc < 2) {
    fputs("usage: meter PROGRAM ARGUMENT...\n", stderr);
    return EXIT_FAILURE;
  }
  struct timespec start;
  clock_gettime(CLOCK_MONOTONIC, &start);
  pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    execv(argv[1], argv + 1);
    perror(argv[1]);
    _exit(EXIT_FAILURE);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
    fprintf(stderr, "meter: %s failed, so its time says nothing\n", argv[1]);
    return EXIT_FAILURE;
  }
  struct timespec end;
  clock_gettime(CLOCK_MONOTONIC, &end);
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  double seconds = difftime(end.tv_sec, start.tv_sec);
  printf("%.0f %ld\n", seconds * 1e9 + (double)(end.tv_nsec - start.tv_nsec), usage.ru_maxrss);
  return EXIT_SUCCESS;
}
