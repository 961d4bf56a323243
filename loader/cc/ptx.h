/* Passes that change a compiler's PTX before ptxas gets it. stack.h has one more. */
#ifndef GPUTIME_PTX_H
#define GPUTIME_PTX_H

#include "rewrite.h"

/* Gives a kernel the launch bounds that GPUTIME_NOTE_BOUNDS left as a comment in its body. */
text_pass set_launch_bounds;

/* Merges LLVM's string literals into one variable. The driver takes 6 us to load and unload each
 * variable, and every check has a literal. LLVM's own pass needs aliases, which PTX lacks. */
text_pass pool_literals;

/* Works around a fault in ptxas 13.0: if a function pointer is null on one path, and is tested
 * before it is called, ptxas may take it to be null on every path. So each pointer that is called
 * first goes through an instruction that ptxas does not see through, and that changes only null. */
text_pass hide_call_targets;

/* Clang 19 defines a function's static variable as "f_$_x", and calls it "f.x" in the debug
 * information, which ptxas refuses. This gives it the first name there too. */
text_pass mend_debug_names;

/* Sends nvcc's calls for printf and assert to the functions in <gputime/detail/cuda_print.h>, which
 * must be in this PTX or in some that will be linked with it. */
text_pass reroute_printf;

/* What PTX that defines those functions contains. */
#define OUR_PRINTF " gputime_vprintf("

#endif
