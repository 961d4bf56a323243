#include "arguments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/files.h"

/* No real command has more, so beyond this the files must name each other in a loop. */
#define MOST_RESPONSE_FILES 2000

enum language language_of(const char *path) {
  const char *extension = extension_of(path);
  if (!strcmp(extension, ".c")) return LANGUAGE_C;
  /* As every compiler for Unix has it, a capital C means C++. */
  if (IS_ONE_OF(extension, ".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP", ".CC", ".CXX"))
    return LANGUAGE_CXX;
  if (!strcasecmp(extension, ".cu")) return LANGUAGE_CUDA;
  return strcasecmp(extension, ".hip") ? NO_SOURCE : LANGUAGE_HIP;
}

void split_words(char *text, strings *words) {
  for (char *at = skip_bom(text);;) {
    while (isspace((unsigned char)*at)) at++;
    if (!*at) return;
    char *out = at, quote = 0;
    PUSH(*words, out);
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
      if (*at == '\\' && at[1])
        *out++ = *++at;
      else if (quote ? *at == quote : *at == '"' || *at == '\'')
        quote = (char)(quote ? 0 : *at);
      else
        *out++ = *at;
    }
    at += *at != 0;
    *out = 0;
  }
}

// NOLINTNEXTLINE(misc-no-recursion): a response file may name others.
void add_argument(strings *arguments, const char *word) {
  static int files;
  if (*word != '@' || !access(word, F_OK)) {
    PUSH(*arguments, word);
    return;
  }
  if (++files > MOST_RESPONSE_FILES) die("%s: response files name each other in a loop", word);
  strings words = {0};
  split_words((char *)keep(read_file(word + 1, &(size_t){0})), &words);
  EACH (inner, words) add_argument(arguments, *inner);
  free((void *)words.at);
}

void add_path_variable(strings *folders, const char *name) {
  char *rest = variable(name) ? (char *)WORD("%s", variable(name)) : NULL;
  for (const char *folder; (folder = strsep(&rest, ":"));) PUSH(*folders, *folder ? folder : ".");
}

bool is_archive(const char *path) {
  struct file_start start = file_start(path);
  return after(start.bytes, "!<arch>") || after(start.bytes, "!<thin>");
}

static bool is_bitcode(const char *path) { return after(file_start(path).bytes, "BC\xc0\xde"); }

/* Whether a file is LLVM bitcode, a relocatable ELF file or an archive, whatever its name. */
static bool holds_objects(const char *path) {
  struct file_start start = file_start(path);
  const int type_offset = 16, relocatable = 1;
  return is_bitcode(path) || is_archive(path) ||
         (after(start.bytes, "\177ELF") && start.bytes[type_offset] == relocatable);
}

bool is_input(const strings *arguments, const char *const *word) {
  if (**word == '-' ||
      (word > arguments->at &&
       IS_ONE_OF(word[-1], "-include", "--pre-include", "-imacros", "-MF", "-MT", "-MQ", "-D", "-I",
                 "-L", "-l", "-Xclang", "-Xlinker", "-U", "-x", "-isystem", "-iquote", "-mllvm")))
    return false;
  return language_of(*word) || IS_ONE_OF(extension_of(*word), ".o", ".obj", ".a", ".bc") ||
         holds_objects(*word);
}

/* Appends the words that -Wl,A,B passes to the linker, given "A,B". */
static void add_comma_list(strings *words, const char *list) {
  for (char *rest = (char *)WORD("%s", list), *part; (part = strsep(&rest, ","));)
    add_argument(words, part);
}

/* The arguments, with -Wl and -Xlinker unwrapped as they are for the linker. */
static strings linker_words(const strings *arguments) {
  strings words = {0};
  EACH (word, *arguments) {
    if (after(*word, "-Wl,"))
      add_comma_list(&words, after(*word, "-Wl,"));
    else if (!strcmp(*word, "-Xclang"))
      word++;
    else if (strcmp(*word, "-Xlinker") != 0)
      add_argument(&words, *word);
  }
  return words;
}

/* The file that -lNAME or -l:NAME stands for, or NULL. */
static const char *find_library(const strings *folders, const char *name) {
  EACH (folder, *folders) {
    const char *path =
        *name == ':' ? WORD("%s/%s", *folder, name + 1) : WORD("%s/lib%s.a", *folder, name);
    if (holds_objects(path)) return path;
  }
  return NULL;
}

/* The value in -xVALUE or --long=VALUE; "" if it is in the next word; NULL for any other option. */
static const char *value_of(const char *word, const char *short_name, const char *long_name) {
  const char *rest = after(word, long_name);
  return !rest ? after(word, short_name) : *rest ? after(rest, "=") : rest;
}

strings linked_files(const strings *arguments) {
  strings words = linker_words(arguments), files = {0}, folders = {0}, libraries = {0};
  EACH (word, words) {
    const char *folder = value_of(*word, "-L", "--library-path");
    const char *value = folder ?: value_of(*word, "-l", "--library");
    strings *list = folder ? &folders : &libraries;
    if (value && *value)
      PUSH(*list, value);
    else if (value && word + 1 < words.at + words.count)
      PUSH(*list, *++word);
    else if (**word != '-' && holds_objects(*word))
      PUSH(files, *word);
  }
  add_path_variable(&folders, "LIBRARY_PATH");
  EACH (name, libraries) {
    const char *path = find_library(&folders, *name);
    if (path) PUSH(files, path);
  }
  free((void *)words.at);
  free((void *)folders.at);
  free((void *)libraries.at);
  return files;
}

/* Archives can stay, since the linker takes from them only what is still undefined. */
void add_relink_arguments(strings *command, const strings *arguments) {
  EACH (word, *arguments) {
    strings for_linker = {0};
    if (after(*word, "-Wl,"))
      add_comma_list(&for_linker, after(*word, "-Wl,"));
    else if (!strcmp(*word, "-Xlinker") && word + 1 < arguments->at + arguments->count)
      add_argument(&for_linker, *++word);
    else if (!is_input(arguments, word) || !is_bitcode(*word))
      PUSH(*command, *word);
    EACH (part, for_linker)
      if (!is_bitcode(*part) && !IS_ONE_OF(*part, "--whole-archive", "-whole-archive"))
        ADD(*command, "-Xlinker", *part);
    free((void *)for_linker.at);
  }
}
