/* Changes to a compiler's PTX, before ptxas gets it. */
#ifndef GPUTIME_PTX_H
#define GPUTIME_PTX_H

#include <stdio.h>

/* Writes the whole of `ptx`, changed. */
typedef void ptx_pass(const char *ptx, FILE *out);

/* Puts a file through a pass. */
void rewrite_ptx(const char *path, ptx_pass *pass);

/* Turns each note of GPUTIME_NOTE_BOUNDS into the launch bounds of its kernel. */
ptx_pass set_launch_bounds;

/* Each sends nvcc's calls to <gputime/detail/cuda_print.h>, if the PTX has that or is to be linked.
 */
ptx_pass reroute_printf, reroute_printf_for_link;

#endif
