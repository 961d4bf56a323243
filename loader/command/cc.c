/* `gputime cc`: takes our two flags out of the arguments, and hands the rest to cc/. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cc/arguments.h"
#include "cc/compile.h"
#include "commands.h"
#include "devices.h"
#include "options.h"
#include "util/files.h"

static bool is_compiled(const struct file_start *start) {
  return after(start->bytes, "\177ELF") || after(start->bytes, "BC\xc0\xde");
}

/* Dies if the output would overwrite a file of the user's. After `gputime cc -o *.c`, for one, the
 * first source is taken for the output. */
static void check_cc_output(const char *output, const strings *arguments) {
  bool gives_text = false;
  EACH (word, *arguments) {
    gives_text |= IS_ONE_OF(*word, "-S", "-E", "-M", "-MM");
    if (is_input(arguments, word) && is_same_file(*word, output))
      die("%s: it is an input, and would be overwritten; give -o another file", output);
  }
  /* -S, -E and -M write plain text, so their old output cannot be recognised. Protect only sources.
   */
  if (!gives_text || language_of(output) || ends_with(output, ".h"))
    check_output(output, &(struct output_kind){"an image or an object", "-o", is_compiled});
}

/* getopt is of no use here, because every flag but --target and -o belongs to the compiler. */
int command_cc(int argc, char **argv) {
  static strings given, arguments;
  for (int i = 1; i < argc; i++) add_argument(&given, argv[i]);
  char *target = NULL;
  const char *output = NULL;
  EACH (word, given) {
    bool is_target = !strcmp(*word, "--target"), is_output = !strcmp(*word, "-o");
    if ((is_target || is_output) && word + 1 == given.at + given.count)
      die("%s: needs a value; see `gputime --help`", *word);
    if (!strcmp(*word, "--help")) print_help();
    if (is_target || after(*word, "--target="))
      target = (char *)(is_target ? *++word : after(*word, "--target="));
    else if (after(*word, "-o"))
      output = is_output ? *++word : after(*word, "-o");
    else
      PUSH(arguments, *word);
  }
  for (char *c = target; c && *c; c++) *c = (char)tolower(*c);
  if (output) check_cc_output(output, &arguments);

  return compile(target ?: find_target(&(struct device_choice){0}), output, &arguments)
             ? 0
             : EXIT_FAILURE;
}
