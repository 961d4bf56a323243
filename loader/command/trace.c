/* `gputime trace`: parses the arguments of `summary` and `merge`. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "options.h"
#include "report/trace/merge.h"
#include "report/trace/summary.h"

#define USAGE "give `summary [--json] FILE` or `merge FILE... -o FILE`"

static void summarize_trace(const char *path, bool json) {
  struct digest digest;
  gputime_error error;
  if (!digest_trace(&digest, path, &error)) die("%s", error.message);
  (json ? print_digest_as_json : print_digest)(&digest);
  free_digest(&digest);
}

int command_trace(int argc, char **argv) {
  const char *action = argc > 1 ? argv[1] : "", *output = NULL;
  bool merges = !strcmp(action, "merge"), json = false, flags = true;
  strings paths = {0};
  for (int i = 1; i < argc; i++) {
    const char *word = argv[i];
    if (flags && IS_ONE_OF(word, "--help", "-h"))
      print_help();
    else if (i == 1 && !merges && strcmp(word, "summary") != 0)
      die("trace %s: no such command; " USAGE, word);
    else if (i > 1 && (!flags || *word != '-'))
      PUSH(paths, word);
    else if (!strcmp(word, "--"))
      flags = false;
    else if (merges && !strcmp(word, "-o"))
      output = argv[i + 1 < argc ? ++i : argc];
    else if (!merges && !strcmp(word, "--json"))
      json = true;
    else if (i > 1)
      die("trace %s: %s is not one of its flags; " USAGE, action, word);
  }
  if (merges ? !paths.count || !output : paths.count != 1) die("trace: " USAGE);
  if (merges)
    merge_traces(&paths, output);
  else
    summarize_trace(*paths.at, json);
  free((void *)paths.at);
  return 0;
}
