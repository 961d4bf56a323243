/* nvcc and hipcc paste their arguments into shell commands, so a file named $(x).cu would run x.
 * Each name or macro that a shell could misread reaches them through a scratch file. */
#include "dialect.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "arguments.h"
#include "target.h"
#include "tools.h"
#include "util/files.h"
#include "util/process.h"

static const char *absolute(const char *path) {
  return *path == '/' ? path : WORD("%s/%s", keep(need(getcwd(NULL, 0))), path);
}

static const char *safe_path(const char *path) {
  if (is_shell_safe(path)) return path;
  const char *link = scratch_path("");
  if (symlink(absolute(path), link)) die("%s: %s; check TMPDIR", link, strerror(errno));
  return link;
}

/* A copy keeps the source's name in messages, and its folder for #include. */
static void add_source(strings *command, const char *path, const char *extension) {
  /* nvcc passes on the real path too, and knows the extension only in lower case. */
  if (is_shell_safe(path) && is_shell_safe(keep(need(realpath(path, NULL)))) &&
      ends_with(path, extension)) {
    ADD(*command, path);
    return;
  }
  size_t size;
  char *source = read_file(path, &size), *start = skip_bom(source);
  const char *copy = scratch_path(extension);
  FILE *out = create_file(copy);
  fprintf(out, "#line 1 \"%s\"\n", keep(escaped_copy(path, strlen(path), ESCAPE_C)));
  fwrite(start, 1, size - (size_t)(start - source), out);
  close_file(out, copy);
  free(source);
  ADD(*command, "-I", safe_path(WORD("%.*s.", (int)(basename(path) - path), path)), copy);
}

static void add_macro(strings *command, const char *definition) {
  if (!strpbrk(definition, "$`")) {
    ADD(*command, WORD("-D%s", definition));
    return;
  }
  const char *header = scratch_path(".h"), *value = strchrnul(definition, '=');
  FILE *out = create_file(header);
  fprintf(out, "#define %.*s %s\n", (int)(value - definition), definition,
          *value ? value + 1 : "1");
  close_file(out, header);
  ADD(*command, "-include", header);
}

static void add_options(strings *command, const strings *arguments, const char *source) {
  const char *const *end = arguments->at + arguments->count;
  EACH (word, *arguments) {
    const char *option = *word;
    if (option == source) continue;
    bool apart = word + 1 < end && IS_ONE_OF(option, "-D", "-I", "-isystem", "-include", "-MF",
                                             "-MT"); /* Its value is the next word. */
    if (after(option, "-D"))
      add_macro(command, apart ? *++word : option + 2);
    else if (after(option, "-I"))
      ADD(*command, "-I", safe_path(apart ? *++word : option + 2));
    else if (apart) /* A rule's target is no file, and reaches no shell. */
      ++word, ADD(*command, option, strcmp(option, "-MT") ? safe_path(*word) : *word);
    else if (strpbrk(option, "$`"))
      die("%s: the compiler would hand this to a shell; leave out the $ and `", option);
    else
      ADD(*command, option);
  }
}

bool compile_dialect(const char *target, const char *output, const strings *arguments,
                     const char *source) {
  bool hip = language_of(source) == LANGUAGE_HIP;
  if (target_named(target)->backend != (hip ? &hsa_backend : &cuda_backend))
    die("%s code cannot run on the target %s; choose %s GPU", hip ? "HIP" : "CUDA", target,
        hip ? "an AMD" : "an NVIDIA");
  if (strpbrk(target, "$`\"\\ ;")) die("--target: \"%s\" is no target", target);
  EACH (word, *arguments)
    if (*word != source && is_input(arguments, word))
      die("cc: a CUDA or HIP image has only one source; #include the others in it");

  strings command = {0};
  if (hip)
    ADD(command, "hipcc", "--genco", "--no-gpu-bundle-output", "-O2",
        WORD("--offload-arch=%s", target));
  else /* Left to itself, nvcc only warns of a call to host code, and drops what leads to it. */
    ADD(command, cuda_tool("nvcc"), "-cubin", WORD("-arch=%s", target),
        "-Werror=cross-execution-space-call", "-diag-error=20013" /* A constexpr one. */);
  ADD(command, "-isystem", safe_path(our_file("headers")), "-o", output);
  add_source(&command, source, hip ? ".hip" : ".cu");
  add_options(&command, arguments, source);
  return run_program(command, NULL, hip ? "install HIP and put hipcc on PATH" : CUDA_CURE);
}
