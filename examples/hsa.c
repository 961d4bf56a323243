/* A runtime on HSA that gives the host's time to an executable it has loaded.
 *   gputime cc -o stamp stamp.c
 *   cc hsa.c $(pkg-config --cflags --libs gputime) -lhsa-runtime64 && ./a.out stamp */
#include "hsa_runtime.h"

int main(int argc, char **argv) {
  need(argc == 2, "name a code object built from stamp.c");
  load(argv[1]);

  gputime_clock *clock = gputime_open_hsa_agent(gpu.handle, NULL, &error);
  GPUTIME(clock && gputime_attach_hsa_executable(clock, executable.handle, queue, &error));

  uint64_t before_ns = host_ns();
  run();
  uint64_t after_ns = host_ns();

  gputime_close(clock);
  return judge(before_ns, shared->stamp, after_ns);
}
