/* The kernel that driver_api.c and hsa.c load.
 *   gputime cc -o stamp stamp.c */
#include <gputime.h>

GPUTIME_KERNEL void stamp(uint64_t *result) {
  result[0] = gputime_now_ns();
  result[1] = gputime_error_ns();
}
