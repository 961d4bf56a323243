"""A PyTorch extension that reads the host's time, and whose spans show in PyTorch's trace.json."""

import time

import gputime
import torch
from torch.utils.cpp_extension import load_inline

DECLARATION = "void roots(int64_t values, int64_t result, int64_t buffer, int64_t size)"
SOURCE = """
#include <gputime/span.h>

__global__ void kernel(float *values, uint64_t *result, void *buffer, size_t size) {
  GPUTIME_TRACK_IN(track, buffer, size, 8, .name = "worker");
  float *value = &values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int step = 0; step < 4; step++) {
    GPUTIME_SPAN_WITH(track, "step", step);
    for (int i = 0; i < 100; i++) *value = sqrtf(*value + 1);
  }
  result[0] = gputime_now_ns();
  result[1] = gputime_error_ns();
}

DECLARATION { kernel<<<64, 256>>>((float *)values, (uint64_t *)result, (void *)buffer, size); }
"""

extension = load_inline(
    "roots",
    f"#include <pybind11/pybind11.h>\n{DECLARATION};",
    SOURCE.replace("DECLARATION", DECLARATION),
    functions="roots",
    extra_include_paths=[gputime.get_include()],
    with_pytorch_error_handling=False,
    no_implicit_headers=True,  # They would take a minute to compile.
)
gputime.Clock().attach(extension)
values = torch.rand(64, 256, device="cuda")
result = torch.zeros(2, dtype=torch.int64, device="cuda")

with torch.profiler.profile() as profile, gputime.trace() as trace:
    for _ in range(10):
        values = values.softmax(dim=1)
        before_ns = time.monotonic_ns()
        extension.roots(values.data_ptr(), result.data_ptr(), trace.buffer, trace.size)
        stamp_ns, error_ns = gputime.stamps(result).tolist()
        after_ns = time.monotonic_ns()
        assert before_ns - error_ns <= stamp_ns <= after_ns + error_ns

profile.export_chrome_trace("trace.json")
print(*trace.summary(), sep="\n")
print(f"host {before_ns}, device {stamp_ns} +- {error_ns}, host {after_ns} ns: in order")
