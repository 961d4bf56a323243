#include "compile.h"

#include <ctype.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CLANG_CURE \
  "install clang " GPUTIME_CLANG_VERSION " or later, or set GPUTIME_CLANG to its path"

#define CUDA_CURE "install the CUDA toolkit, and put it on PATH or in CUDA_HOME"

struct build {
  const char *target, *library; /* The folder of the target's start-up code and C library. */
  strings command;              /* What compiling and linking have in common. */
  size_t own_words;             /* How much of it comes before the user's options. */
  strings inputs, objects;
  bool wave64;
};

static bool is_dialect_source(const char *path) {
  return ends_with(path, ".cu") || ends_with(path, ".hip");
}

bool is_source(const char *path) { return ends_with(path, ".c") || is_dialect_source(path); }

static bool is_one_of(const char *word, const char *const *words) {
  while (*words && strcmp(word, *words) != 0) words++;
  return *words;
}
#define IS_ONE_OF(word, ...) is_one_of(word, (const char *[]){__VA_ARGS__, NULL})

static bool is_input(const strings *arguments, const char *const *word) {
  if (**word == '-' ||
      (word > arguments->at && IS_ONE_OF(word[-1], "-include", "-MF", "-MT", "-MQ")))
    return false;
  return is_source(*word) || IS_ONE_OF(strrchr(*word, '.') ?: "", ".o", ".obj", ".a", ".bc");
}

const struct backend *backend_of_target(const char *target) {
  if (!strcmp(target, "cpu")) return &cpu_backend;
  if (isdigit(*(after(target, "sm_") ?: ""))) return &cuda_backend;
  if (isdigit(*(after(target, "gfx") ?: ""))) return &hsa_backend;
  die("--target: \"%s\" is no target; give cpu, or a GPU such as sm_90 or gfx942", target);
}

/* The folder that holds our bin/, include/ and lib/. */
static const char *prefix(void) {
  static const char *folder;
  if (!folder) folder = dirname(dirname((char *)keep(need(realpath("/proc/self/exe", NULL)))));
  return folder;
}

static const char *clang(void) { return getenv("GPUTIME_CLANG") ?: GPUTIME_CLANG; }

/* The llvm-nm that came with that clang. */
static const char *nm(void) {
  char *real = realpath(clang(), NULL);
  return real ? WORD("%s/llvm-nm", dirname((char *)keep(real))) : "llvm-nm";
}

/* Code object version 5 loads from ROCm 5.2 on, but has no generic targets. */
static void add_amd_target(struct build *build) {
  if (after(build->target, "gfx6") || after(build->target, "gfx7"))
    die("--target: %s has no steady counter; give gfx8 or later", build->target);
  ADD(build->command, "--target=amdgcn-amd-amdhsa", WORD("-mcpu=%s", build->target), "-nogpulib",
      strstr(build->target, "generic") ? "-mcode-object-version=6" : "-mcode-object-version=5");
  /* It must reach the gathered tests, and the library, to which clang 19 does not pass it on. */
  if (build->wave64)
    ADD(build->command, "-mwavefrontsize64", "-Wl,-plugin-opt=-mattr=+wavefrontsize64");
}

static void add_target(struct build *build) {
  const struct backend *backend = backend_of_target(build->target);
  const char *arch = backend == &cuda_backend  ? "nvptx"
                     : backend == &hsa_backend ? "amdgcn"
                                               : "cpu";
  build->library = WORD("%s/lib/gputime/%s", prefix(), arch);
  ADD(build->command, clang());
  if (backend == &cuda_backend)
    ADD(build->command, "--target=nvptx64-nvidia-cuda", WORD("-march=%s", build->target),
        "-Wno-unknown-cuda-version");
  else if (backend == &hsa_backend)
    add_amd_target(build);
  else
    ADD(build->command, "-fPIC", "-fno-stack-protector");
  ADD(build->command, "-std=gnu23", "-O2", "-flto", "-fvisibility=hidden", "-fno-builtin",
      "-fno-math-errno", "-nostdlibinc", "-isystem", WORD("%s/lib/gputime/include", prefix()),
      "-isystem", WORD("%s/lib/gputime/headers", prefix()), "-DGPUTIME_IMAGE",
      "-DGPUTIME_GATHER_TESTS", "-Wno-unused-command-line-argument");
  build->own_words = build->command.count;
}

static bool compile_object(void *context, size_t i) {
  const struct build *build = context;
  if (build->inputs.at[i] == build->objects.at[i]) return true;
  strings command = {0};
  add_list(&command, &build->command);
  ADD(command, "-c", build->inputs.at[i], "-o", build->objects.at[i]);
  return run_program(command, NULL, CLANG_CURE);
}

/* On PATH, or else where the toolkit is usually installed. */
static const char *cuda_tool(const char *name) {
  const char *folders =
      WORD("%s:%s/bin", getenv("PATH") ?: "", getenv("CUDA_HOME") ?: "/usr/local/cuda");
  for (char *rest = (char *)folders, *folder; (folder = strsep(&rest, ":"));)
    if (*folder && !access(WORD("%s/%s", folder, name), X_OK)) return WORD("%s/%s", folder, name);
  return name;
}

/* Clang would make relocatable code and link that. Given the whole program, ptxas needs half as
 * many registers, which is what lets a block have 1,024 threads. */
static bool assemble(const struct build *build, const char *ptx, const char *output) {
  char *source = read_file(ptx, &(size_t){0});
  FILE *out = create_file(ptx);
  pool_literals(source, out);
  if (fclose(out)) die("%s: could not be written; make room in TMPDIR", ptx);
  strings command = {0};
  ADD(command, cuda_tool("ptxas"), "-arch", build->target, "-o", output, ptx);
  if (strstr(source, ", debug\n"))
    ADD(command, "-g");
  else if (strstr(source, "\t.loc\t"))
    ADD(command, "-lineinfo");
  free(source);
  return run_program(command, NULL, CUDA_CURE);
}

static bool link_image(struct build *build, const char *output) {
  const struct backend *backend = backend_of_target(build->target);
  const char *gathered, *object = scratch_path(".o");
  const char *linked = backend == &cuda_backend ? scratch_path(".ptx") : output;
  if (!gather_tests(nm(), &build->objects, &gathered)) return false;
  strings command = {0};
  if (gathered) {
    /* Our own source gets none of the user's flags: not their warnings, not their -MD. */
    struct build ours = {.target = build->target,
                         .command = build->command,
                         .inputs = {&gathered, 1},
                         .objects = {&object, 1}};
    ours.command.count = build->own_words;
    if (!compile_object(&ours, 0)) return false;
  }
  add_list(&command, &build->command);
  ADD(command, "-nostdlib", "-fuse-ld=lld", "-o", linked, WORD("%s/start.o", build->library));
  if (gathered) ADD(command, object);
  add_list(&command, &build->objects);
  ADD(command, WORD("%s/libc.a", build->library));
  if (backend == &cpu_backend)
    ADD(command, "-shared", "-Wl,-z,defs,-Bsymbolic", "-T", WORD("%s/image.ld", build->library),
        "-lgcc");
  if (backend != &cuda_backend) return run_program(command, NULL, CLANG_CURE);

  ADD(command, "-Wl,--lto-emit-asm");
  if (!strcmp(GPUTIME_CLANG_VERSION, "19") && !getenv("GPUTIME_CLANG"))
    ADD(command, "-Wl,-mllvm,--nvptx-lower-global-ctor-dtor"); /* Later versions do so unasked. */
  return run_program(command, NULL, CLANG_CURE) && assemble(build, linked, output);
}

/* CUDA and HIP files bring their own library, so they need only our headers. */
static bool compile_dialect(const char *target, const char *output, const strings *arguments,
                            bool hip) {
  if (backend_of_target(target) != (hip ? &hsa_backend : &cuda_backend))
    die("%s code cannot run on the target %s; choose %s GPU", hip ? "HIP" : "CUDA", target,
        hip ? "an AMD" : "an NVIDIA");
  int inputs = 0;
  EACH (word, *arguments) inputs += is_input(arguments, word);
  if (!output) die("cc: no output was named; add -o IMAGE");
  if (inputs > 1) die("cc: a CUDA or HIP image has only one source; #include the others in it");
  strings command = {0};
  if (hip)
    ADD(command, "hipcc", "--genco", "--no-gpu-bundle-output", "-O2",
        WORD("--offload-arch=%s", target));
  else /* Left to itself, nvcc only warns of a call to host code, and drops what leads to it. */
    ADD(command, cuda_tool("nvcc"), "-cubin", WORD("-arch=%s", target),
        "-Werror=cross-execution-space-call", "-diag-error=20013" /* A constexpr one. */);
  ADD(command, "-isystem", WORD("%s/lib/gputime/headers", prefix()), "-o", output);
  add_list(&command, arguments);
  return run_program(command, NULL, hip ? "install HIP and put hipcc on PATH" : CUDA_CURE);
}

bool compile(const char *target, const char *output, const strings *arguments) {
  struct build build = {.target = target};
  bool links = true;
  EACH (word, *arguments) {
    if (is_input(arguments, word) && access(*word, R_OK))
      free(read_file(*word, &(size_t){0})); /* To say why. */
    if (is_input(arguments, word) && is_dialect_source(*word))
      return compile_dialect(target, output, arguments, ends_with(*word, ".hip"));
    if (!strcmp(*word, "-mcode-object-version=4"))
      die("%s: images need the implicit arguments of version 5 or later; leave it out", *word);
    build.wave64 |= !strcmp(*word, "-mwavefrontsize64");
    links &= !IS_ONE_OF(*word, "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--version");
  }

  add_target(&build);
  EACH (word, *arguments) {
    if (!strcmp(*word, "-lm")) continue; /* What there is of it is built in. */
    strings *list = links && is_input(arguments, word) ? &build.inputs : &build.command;
    PUSH(*list, *word);
  }
  if (!links) {
    if (output) ADD(build.command, "-o", output);
    return run_program(build.command, NULL, CLANG_CURE);
  }
  if (!build.inputs.count) die("cc: no .c, .cu or .hip source was named; see `gputime --help`");

  if (!output) die("cc: no output was named; add -o IMAGE");

  EACH (input, build.inputs) PUSH(build.objects, is_source(*input) ? scratch_path(".o") : *input);
  bool ok = run_in_parallel(compile_object, &build, build.inputs.count) == build.inputs.count &&
            link_image(&build, output);
  free((void *)build.command.at);
  free((void *)build.inputs.at);
  free((void *)build.objects.at);
  return ok;
}
