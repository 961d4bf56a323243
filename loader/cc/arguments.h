/* Making sense of a compiler's command line. */
#ifndef GPUTIME_ARGUMENTS_H
#define GPUTIME_ARGUMENTS_H

#include "util/util.h"

enum language { NO_SOURCE, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA, LANGUAGE_HIP };

/* By the file's extension. */
enum language language_of(const char *path);

/* Splits the text of a response file, in place, as GCC does: white space parts the words, either
 * kind of quote joins them, and a backslash takes the next character as it is. */
void split_words(char *text, strings *words);

/* Appends a word, or for @FILE the words in that file. */
void add_argument(strings *arguments, const char *word);

/* Appends the folders in an environment variable such as CPATH. An empty one is the current one. */
void add_path_variable(strings *folders, const char *name);

/* By its contents. */
bool is_archive(const char *path);

/* Whether one of the arguments is a source, an object or an archive, and not an option or its
 * value. */
bool is_input(const strings *arguments, const char *const *word);

/* The objects and archives that a link with these arguments reads, through -l and -Wl too. */
strings linked_files(const strings *arguments);

#endif
