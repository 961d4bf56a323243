"""Spans from a kernel that runs among PyTorch's, to be shown under it in PyTorch's own trace.

python3 torch_spans.py /usr    # the prefix that gputime is installed in
gputime trace merge torch.json.gz spans.json -o both.json.gz
"""

import ctypes
import sys

import cupy
import torch
from cupy_stamps import Error

SOURCE = """
#include <gputime/span.h>
extern "C" __global__ void roots(float *values, void *buffer, size_t size) {
  GPUTIME_TRACK_IN(track, buffer, size, 8, .name = "worker", .skip = threadIdx.x >= 32);
  float *value = &values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int round = 0; round < 4; round++) {
    GPUTIME_SPAN_WITH(track, "round", round);
    for (int i = 0; i < 100; i++) *value = sqrtf(*value + 1);
  }
}
"""
BLOCKS, THREADS, STEPS = 64, 256, 20


def main(prefix: str) -> int:
    kernel = cupy.RawKernel(SOURCE, "roots", options=(f"-I{prefix}/include",))
    kernel.compile()
    values = torch.rand(BLOCKS, THREADS, device="cuda")
    spans = torch.zeros(1 << 20, dtype=torch.uint8, device="cuda")

    gputime = ctypes.CDLL(f"{prefix}/lib/libgputime.so")
    gputime.gputime_open_cuda.restype = ctypes.c_void_p
    gputime.gputime_write_trace.restype = ctypes.c_bool
    error = Error()
    clock = ctypes.c_void_p(gputime.gputime_open_cuda(0, None, ctypes.byref(error)))
    if not clock:
        sys.exit(error.message.decode())

    with torch.profiler.profile() as profile:
        for _ in range(STEPS):
            values = values.softmax(dim=1)
            kernel((BLOCKS,), (THREADS,), (values.data_ptr(), spans.data_ptr(), spans.numel()))
        torch.cuda.synchronize()
    buffer, size = ctypes.c_void_p(spans.data_ptr()), ctypes.c_size_t(spans.numel())
    if not gputime.gputime_write_trace(
        clock, buffer, size, b"spans.json", None, ctypes.byref(error)
    ):
        sys.exit(error.message.decode())
    gputime.gputime_close(clock)
    profile.export_chrome_trace("torch.json.gz")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
