/* kernel_times cpu|cuda|hsa IMAGE: compares the hardware's times of kernels with the host's clock
 * around them and the device's clock inside them. It prints a line for each, in nanoseconds. */
#include <stdlib.h>
#include <string.h>

#include "rig.h"
#include "util/files.h"

#define RUNS 40
#define SPIN_NS (100 * US)

int main(int argc, char **argv) {
  if (argc != 3) die("usage: kernel_times cpu|cuda|hsa IMAGE");
  const struct backend *backend = !strcmp(argv[1], "cuda")  ? &cuda_backend
                                  : !strcmp(argv[1], "hsa") ? &hsa_backend
                                                            : &cpu_backend;
  struct code kernels;
  kernels.bytes = read_file(argv[2], &kernels.size);
  struct rig rig = {0};
  if (!rig_open(&rig, backend->open(0, &rig.error), kernels,
                (gputime_options){.calibrate_ns = 100 * MS}))
    die("%s", rig.error.message);

  for (int run = 0; run < RUNS; run++) {
    uint64_t before_ns = now_ns(), start_ns, end_ns;
    if (!rig_time_spin(&rig, SPIN_NS, &start_ns, &end_ns)) die("%s", rig.error.message);
    uint64_t after_ns = now_ns();
    if (start_ns == GPUTIME_UNKNOWN && end_ns == GPUTIME_UNKNOWN)
      puts("unknown");
    else
      printf("launch %ld lead %ld length %ld lag %ld return %ld\n", (long)(start_ns - before_ns),
             (long)(rig.shared[0] - start_ns), (long)(end_ns - start_ns),
             (long)(end_ns - rig.shared[1]), (long)(after_ns - end_ns));
  }
  rig_close(&rig);
  free((void *)kernels.bytes);
}
