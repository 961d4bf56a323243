"""A Numba kernel whose stamps compare with time.monotonic_ns()."""

import time

import gputime
from gputime.numba import error_ns, now_ns
from numba import cuda


@cuda.jit("void(int64[:], int64)")
def stamp(result, clock):
    result[0] = now_ns(clock)
    result[1] = error_ns(clock)


with gputime.Clock() as clock:
    result = cuda.device_array(2, dtype="int64")

    before_ns = time.monotonic_ns()
    stamp[1, 1](result, clock.address)
    stamp_ns, bound_ns = result.copy_to_host().tolist()
    after_ns = time.monotonic_ns()

assert before_ns - bound_ns <= stamp_ns <= after_ns + bound_ns
print(f"host {before_ns}, device {stamp_ns} +- {bound_ns}, host {after_ns} ns: in order")
