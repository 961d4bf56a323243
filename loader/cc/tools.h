/* Where the compilers are, and our own files that they need. */
#ifndef GPUTIME_TOOLS_H
#define GPUTIME_TOOLS_H

#define CLANG_CURE \
  "install clang " GPUTIME_CLANG_VERSION " or later, or set GPUTIME_CLANG to its path"
#define CUDA_CURE "install the CUDA toolkit, and put it on PATH or in CUDA_HOME"

/* A path within this installation's lib/gputime. */
const char *our_file(const char *name);

const char *clang(void);

/* A program that came with that clang, such as llvm-nm. */
const char *llvm_tool(const char *name);

/* On PATH, or else where the toolkit is usually installed. */
const char *cuda_tool(const char *name);

#endif
