/* Making sense of a compiler's command line. */
#ifndef GPUTIME_ARGUMENTS_H
#define GPUTIME_ARGUMENTS_H

#include "util/util.h"

enum language { NO_SOURCE, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA, LANGUAGE_HIP };

/* The language that a file's extension stands for, or NO_SOURCE. */
enum language language_of(const char *path);

/* Splits the text of a response file, in place, as GCC does: white space separates words,
 * except in either kind of quotes, and a backslash escapes the next character. */
void split_words(char *text, strings *words);

/* Appends a word, or for @FILE the words in that file. Dies if that cannot be read. */
void add_argument(strings *arguments, const char *word);

/* Appends the folders in an environment variable such as CPATH. An empty entry stands for the
 * current folder. */
void add_path_variable(strings *folders, const char *name);

/* Whether a file starts as an archive does, whatever its name. */
bool is_archive(const char *path);

/* Whether `word`, which points into `arguments`, names a source, an object or an archive, as
 * opposed to an option or an option's value. */
bool is_input(const strings *arguments, const char *const *word);

/* The objects and archives that a link with these arguments reads, including those named
 * through -l and -Wl. The caller frees the list. */
strings linked_files(const strings *arguments);

/* Appends the arguments of a link, for another link of the code that it has already optimized.
 * Whatever would bring in the same bitcode again is left out. */
void add_relink_arguments(strings *command, const strings *arguments);

#endif
