"""What importing and converting cost, and a read or a span in Triton beside the same in CUDA C++."""

import array
import importlib.util
import statistics
import subprocess
import sys
import time
import timeit

import gputime
import numpy

LOOPS = 1000
CUDA = """
#include <gputime/span.h>
extern "C" __global__ void loop(long long *out, void *buffer, size_t size, int count) {
  GPUTIME_TRACK_IN(track, buffer, size, count);
  long long live = 0, start = clock64();
  _Pragma("unroll 1") for (int i = 0; i < count; i++) { BODY; }
  out[0] = clock64() - start;
  out[1] = live;
}
"""
BODIES = {
    "ticks": "live ^= gputime_fixed_frequency_clock()",
    "now_ns": "live ^= gputime_now_ns()",
    "span": 'GPUTIME_SPAN(track, "span")',
}


def host():
    code = "import time; t = time.perf_counter(); import gputime; print(time.perf_counter() - t)"
    seconds = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(15)]
    print(f"import gputime: {statistics.median(seconds) * 1e3:.1f} ms")
    with gputime.Clock(time.monotonic_ns, hz=10**9) as clock:
        for count in 1000, 10**6, 10**7:
            ticks = numpy.arange(count) * 37 + time.monotonic_ns()
            for values in ticks, array.array("q", ticks.tobytes()):
                seconds = timeit.repeat(lambda: clock.to_host_ns(values), number=1, repeat=15)
                kind = type(values).__name__
                print(f"convert {count} in an {kind}: {statistics.median(seconds) * 1e3:.3f} ms")


def device():
    import cupy
    import torch
    from triton_kernels import loop

    clock, out = gputime.Clock(), torch.zeros(2, dtype=torch.int64, device="cuda")

    def cycles(launch):
        samples = []
        with gputime.trace() as trace:
            for _ in range(21):
                launch(trace.buffer, trace.size)
                samples.append(int(out[0]) / LOOPS)
        return statistics.median(samples)

    for name, body in BODIES.items():
        options = (f"-I{gputime.get_include()}", "-std=c++20")
        kernel = clock.attach(cupy.RawKernel(CUDA.replace("BODY", body), "loop", options=options))
        cuda = cycles(lambda *to: kernel((1,), (32,), (out.data_ptr(), *to, numpy.int32(LOOPS))))
        ours = cycles(lambda *to: loop[(1,)](out, clock.address, *to, LOOPS, name, num_warps=1))
        print(f"{name}: {ours:.1f} cycles in Triton, {cuda:.1f} in CUDA C++")


host()
if all(map(importlib.util.find_spec, ["cupy", "torch", "triton"])):
    device()
