/* Reading the user's files, and writing ours without destroying theirs. */
#ifndef GPUTIME_FILES_H
#define GPUTIME_FILES_H

#include "util.h"

/* Returns a regular file's bytes with a zero after them, which the caller frees, and sets `size`.
 * Dies if it cannot. */
char *read_file(const char *path, size_t *size);

/* The first bytes of a file: enough to tell what kind it is. */
struct file_start {
  size_t size;      /* 0 if it is empty, missing, unreadable or no regular file. */
  char bytes[4096]; /* With a zero after them. */
};
struct file_start file_start(const char *path);

/* Returns the text that follows its UTF-8 byte-order mark, or all of it if it has none. */
char *skip_bom(char *text);

/* The end of the path from the last dot in the file's name, such as ".c"; or "" if there is no
 * dot. */
const char *extension_of(const char *path);

/* Both follow links, and are false if the path leads nowhere. */
bool is_folder(const char *path);
bool is_pipe(const char *path);

/* Whether both paths lead to one regular file. */
bool is_same_file(const char *a, const char *b);

/* Opens a file for writing, and makes its folders. Dies if it cannot. */
FILE *create_file(const char *path);

/* Makes an empty file under a name that is not yet taken, and returns its path. For "r" and ".xml"
 * it tries r.xml, then r_1.xml, r_2.xml and so on. */
const char *create_fresh_file(const char *stem_path, const char *extension);

/* Closes a file that was written, and dies if any of that failed. */
void close_file(FILE *file, const char *path);

/* A kind of file that the command writes to a path of the user's choosing. */
struct output_kind {
  const char *name, *flag;                           /* For messages: "a trace", "--trace". */
  bool (*recognize)(const struct file_start *start); /* Whether an existing file is of this kind. */
};

/* Dies if writing to `path` would destroy anything but an older file of the same kind, or if other
 * output of this process goes there. Call it once for each output, with a path that lasts. */
void check_output(const char *path, const struct output_kind *kind);

#endif
