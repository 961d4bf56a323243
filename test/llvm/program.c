/* program WHAT: a program to link with LLVM's libc. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

FILE *fopen(const char *path, const char *mode); /* The lint reads our <stdio.h>, not LLVM's. */

static void goodbye(void) { puts("goodbye"); }

static void print(void) {
  char line[200] = "";
  memset(line, '-', sizeof line - 1);
  int length = printf("%d %ld %c %5.2f %s %*d %s|%.2s %p%%\n", -1, 1L << 40, 'c', 2.5, "one", 3, 7,
                      line, "three", (void *)16);
  fprintf(stderr, "%d\n", length);
  fputs(line, stdout);
  fwrite("\n", 1, 1, stdout);
  fflush(stdout);
}

/* Four times what is held at once, so that it must be used again. */
static int allocate(size_t size) {
  for (int i = 0; i < 4; i++) {
    char *volatile large = malloc(size), *volatile small = malloc(100);
    bool failed = !large || !small;
    if (!failed) large[size - 1] = small[99] = 1;
    free(large);
    free(small);
    if (failed) return 1;
  }
  return 0;
}

static int sleep_100_ms(void) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  nanosleep(&(struct timespec){0, 100000000}, NULL);
  clock_gettime(CLOCK_MONOTONIC, &end);
  long ms = (long)(end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000;
  return printf("%ld\n", ms) < 0;
}

int main(int argc, char **argv) {
  const char *what = argv[argc - 1];
  if (!strcmp(what, "print")) print();
  if (!strcmp(what, "lanes")) printf("%s %s\n", argv[1], what);
  if (!strcmp(what, "exit")) atexit(goodbye), exit(7);
  if (!strcmp(what, "abort")) abort();
  if (!strcmp(what, "heap")) return allocate(600 << 20);
  if (!strcmp(what, "sleep")) return sleep_100_ms();
  return !strcmp(what, "open") && fopen("file", "r");
}
