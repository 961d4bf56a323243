/* Walks a folder, and judges each file by its name, its first bytes or what it includes. */
#include "search.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cc/arguments.h"
#include "image/image.h"
#include "util/files.h"
#include "util/table.h"

/* A walk through a source and the user's headers that it includes. It evaluates no #if, so it errs
 * towards finding too much. */
struct walk {
  strings folders;     /* Where to look for a header. */
  struct table seen;   /* The real path of each file found. */
  strings files;       /* The same paths, in the order to read them. The source is first. */
  bool may_reach_ours; /* One of them includes <gputime/test.h>, or may. */
  bool reaches_others; /* One includes the header of a test framework for the host. */
  bool lacks_header;   /* One needs a "header" that is nowhere, and which might define tests. */
};

/* Returns whether the file can be read. If so, and it is new, the walk will read it. */
static bool add_file(struct walk *walk, const char *folder, int length, const char *name) {
  char *path = *name == '/' ? text("%s", name) : text("%.*s/%s", length, folder, name);
  char *real = access(path, R_OK) || is_folder(path) ? NULL : realpath(path, NULL);
  bool found = real;
  if (found && !table_has(&walk->seen, real)) PUSH(walk->files, table_string(&walk->seen, real));
  free(path);
  free(real);
  return found;
}

/* `name` is what follows #include, to the end of the line. `is_certain` says that no #if can keep
 * the compiler from that line. */
static void follow_include(struct walk *walk, const char *includer, char *name, bool is_certain) {
  name += strspn(name, " \t");
  bool is_quoted = *name == '"', by_macro = !is_quoted && *name != '<';
  name += !by_macro;
  name[strcspn(name, "\">")] = 0;
  walk->may_reach_ours |= by_macro || ends_with(name, "gputime/test.h");
  walk->reaches_others |= after(name, "gtest/") || after(name, "catch2/") ||
                          !strcmp(name, "benchmark/benchmark.h") || ends_with(name, "doctest.h");
  bool found = add_file(walk, includer, (int)(basename(includer) - includer), name);
  EACH (folder, walk->folders) found |= add_file(walk, *folder, (int)strlen(*folder), name);
  if (found || !is_quoted || !is_certain) return;
  char *system_path = text("/usr/include/%s", name);
  walk->lacks_header |= access(system_path, F_OK) && !after(name, "gputime") &&
                        !after(name, "cuda") && !after(name, "hip/");
  free(system_path);
}

/* The folders that the flags and the environment add to the compiler's search for headers. Every
 * other flag is listed as if it were a folder too, since it may be the value in "-I" "FOLDER". */
static strings header_folders(const strings *flags) {
  static const char *const OPTIONS[] = {"-I", "-isystem", "-iquote", "-idirafter",
                                        "--include-directory="};
  strings folders = {0};
  EACH (flag, *flags) {
    const char *folder = NULL;
    for (size_t i = 0; !folder && i < COUNT_OF(OPTIONS); i++) folder = after(*flag, OPTIONS[i]);
    PUSH(folders, folder ?: *flag);
  }
  add_path_variable(&folders, "CPATH");
  add_path_variable(&folders, "C_INCLUDE_PATH");
  add_path_variable(&folders, "CPLUS_INCLUDE_PATH");
  return folders;
}

/* The folders named `include` beside the source and above it, but for the root's. The compiler
 * does not look there, but if a header there makes the source a test, the user has forgotten -I. */
static void add_likely_folders(strings *folders, const char *real_path) {
  for (const char *slash = real_path; (slash = strchr(slash + 1, '/'));) {
    char *folder = text("%.*s/include", (int)(slash - real_path), real_path);
    is_folder(folder) ? PUSH(*folders, keep(folder)) : free(folder);
  }
}

/* Follows each #include in the file. Returns whether its own text has the word TEST or BENCH. */
static bool read_includes(struct walk *walk, const char *path, bool is_header) {
  size_t size;
  char *source = read_file(path, &size), *rest = skip_bom(source);
  bool mentions_tests = strstr(source, "TEST") || strstr(source, "BENCH");
  walk->may_reach_ours |= strlen(source) != size; /* UTF-16, which the compiler will explain. */
  int conditions = 0;                             /* The #ifs that are open. */
  for (char *line; (line = strsep(&rest, "\r\n"));) {
    line += strspn(line, " \t");
    if (*line != '#') continue;
    line += 1 + strspn(line + 1, " \t");
    bool is_guard = is_header && !conditions && after(line, "ifndef");
    if (after(line, "if") && !is_guard) conditions++;
    if (after(line, "endif") && conditions) conditions--;
    char *name = (char *)after(line, "include");
    if (name && *name != '_') follow_include(walk, path, name, !conditions);
  }
  free(source);
  return mentions_tests;
}

/* When in doubt it says yes: the source is then compiled, and any error stops the run. */
static bool may_hold_tests(const char *path, const strings *flags) {
  struct walk walk = {header_folders(flags)};
  EACH (flag, *flags) walk.may_reach_ours |= after(*flag, "-include") != NULL;
  char *real = need(realpath(path, NULL));
  PUSH(walk.files, table_string(&walk.seen, real));
  add_likely_folders(&walk.folders, real);
  free(real);
  /* One that looks like a test is compiled even if our header was not found: a missing -I may be
   * why. C++ needs more than its name for that, as host code often lies beside the tests. */
  bool looks_like_one = read_includes(&walk, path, false) ||
                        (language_of(path) != LANGUAGE_CXX && strcasestr(basename(path), "test"));
  for (size_t i = 1; i < walk.files.count && !walk.may_reach_ours; i++)
    read_includes(&walk, walk.files.at[i], true);
  table_free(&walk.seen);
  free((void *)walk.files.at);
  free((void *)walk.folders.at);
  return walk.may_reach_ours || ((looks_like_one || walk.lacks_header) && !walk.reaches_others);
}

/* Whether the name could be that of a test's source or image. It is all that there is to go by if a
 * file is empty or unreadable. An image has no extension, or the one that our CMake package
 * gives. */
static bool has_name_of_test(const char *path) {
  return language_of(path) || IS_ONE_OF(extension_of(path), "", ".image") ||
         (strcasestr(basename(path), "test") &&
          IS_ONE_OF(extension_of(path), ".cubin", ".co", ".out"));
}

static bool is_candidate(const FTSENT *entry, const strings *flags) {
  const char *path = entry->fts_path;
  if (access(path, R_OK)) return has_name_of_test(path); /* Reading it will say what is wrong. */
  if (language_of(path)) return may_hold_tests(path, flags);
  struct file_start start = file_start(path);
  /* A build that failed, or a full disk, leaves an empty image. */
  return may_be_image(start.bytes, start.size) || ends_with(path, ".image") ||
         (!start.size && has_name_of_test(path) && strcasestr(entry->fts_name, "test"));
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

void search_folder(const char *folder, const strings *compile_flags, strings *found) {
  FTS *walk = need(fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, by_name));
  for (FTSENT *entry; (entry = fts_read(walk));) {
    int info = entry->fts_info;
    if (entry->fts_level && (entry->fts_name[0] == '.' || !strcmp(entry->fts_name, "CMakeFiles")))
      fts_set(walk, entry, FTS_SKIP);
    else if (info == FTS_DNR || info == FTS_NS || info == FTS_ERR)
      die("%s: %s; check the permissions", entry->fts_path, strerror(entry->fts_errno));
    else if ((info == FTS_F || info == FTS_SLNONE) && is_candidate(entry, compile_flags))
      PUSH(*found, WORD("%s", entry->fts_path));
  }
  fts_close(walk);
}
