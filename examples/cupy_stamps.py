"""A CuPy kernel whose stamps compare with time.monotonic_ns()."""

import time

import cupy
import gputime

SOURCE = """
#include <gputime.h>
extern "C" __global__ void stamp(unsigned long long *result) {
  result[0] = gputime_now_ns();
  result[1] = gputime_error_ns();
}
"""

with gputime.Clock() as clock:
    stamp = clock.attach(cupy.RawKernel(SOURCE, "stamp", options=(f"-I{gputime.get_include()}",)))
    result = cupy.zeros(2, dtype="uint64")

    before_ns = time.monotonic_ns()
    stamp((1,), (1,), (result,))
    stamp_ns, error_ns = gputime.stamps(result).tolist()
    after_ns = time.monotonic_ns()

assert before_ns - error_ns <= stamp_ns <= after_ns + error_ns
print(f"host {before_ns}, device {stamp_ns} +- {error_ns}, host {after_ns} ns: in order")
