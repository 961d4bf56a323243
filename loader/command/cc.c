#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cc/compile.h"
#include "commands.h"
#include "inputs.h"
#include "supervisor/supervisor.h"

/* All but two flags belong to the compiler, so getopt is of no use here. */
int command_cc(int argc, char **argv) {
  static strings arguments;
  char *target = NULL;
  const char *output = NULL;
  for (int i = 1; i < argc; i++) {
    bool is_target = !strcmp(argv[i], "--target"), is_output = !strcmp(argv[i], "-o");
    if ((is_target || is_output) && i + 1 == argc)
      die("%s: needs a value; see `gputime --help`", argv[i]);
    if (!strcmp(argv[i], "--help")) print_help();
    if (is_target || after(argv[i], "--target="))
      target = is_target ? argv[++i] : strchr(argv[i], '=') + 1;
    else if (is_output)
      output = argv[++i];
    else
      PUSH(arguments, argv[i]);
  }
  for (char *c = target; c && *c; c++) *c = (char)tolower(*c);

  bool ok = compile(target ?: find_target(&(struct device_choice){0}), output, &arguments);
  remove_scratch();
  honour_interrupt();
  return ok ? 0 : EXIT_FAILURE;
}
