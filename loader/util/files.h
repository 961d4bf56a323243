/* Reading the user's files, and writing ours without destroying theirs. */
#ifndef GPUTIME_FILES_H
#define GPUTIME_FILES_H

#include "util.h"

/* A file's bytes, with a zero after them. Dies if it cannot. */
char *read_file(const char *path, size_t *size);

/* Enough of a file to tell what kind it is. */
struct file_start {
  size_t size;      /* 0 also if it is missing, unreadable or no regular file. */
  char bytes[4096]; /* With a zero after them. */
};
struct file_start file_start(const char *path);

/* A text after its byte-order mark, if it has one. */
char *skip_bom(char *text);

/* From the last dot of the file's name on, or "". */
const char *extension_of(const char *path);

bool is_folder(const char *path);
bool is_pipe(const char *path);

/* Whether both paths lead to one regular file. */
bool is_same_file(const char *a, const char *b);

/* Opens a file for writing, and makes its folders. Dies if it cannot. */
FILE *create_file(const char *path);

/* Makes an empty file whose name is not yet taken: STEM.EXTENSION, or else STEM_1, STEM_2 and so
 * on. Gives its path. */
const char *create_fresh_file(const char *stem_path, const char *extension);

/* Closes a file that was written, and dies if any of that failed. */
void close_file(FILE *file, const char *path);

/* A kind of file that the command writes to a path of the user's choosing. */
struct output_kind {
  const char *name, *flag; /* "a trace", "--trace" */
  bool (*recognize)(const struct file_start *start);
};

/* Dies unless writing to `path` would lose nothing but an older file of the same kind. */
void check_output(const char *path, const struct output_kind *kind);

#endif
