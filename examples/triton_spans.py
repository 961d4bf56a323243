"""A Triton kernel that reads the host's time, and whose spans show in PyTorch's trace.json."""

import time

import gputime
import gputime.triton as gt
import torch
import triton
import triton.language as tl


@triton.jit
def roots(values, result, clock, buffer, size):
    with gt.track(buffer, size, 8, name="worker"):
        at = values + tl.program_id(0) * 256 + tl.arange(0, 256)
        for step in range(4):
            with gt.span("step", step):
                tl.store(at, tl.sqrt(tl.load(at) + 1))
    tl.store(result, gt.now_ns(clock))
    tl.store(result + 1, gt.error_ns(clock))


clock = gputime.Clock()
values = torch.rand(64, 256, device="cuda")
result = torch.zeros(2, dtype=torch.int64, device="cuda")

with torch.profiler.profile() as profile, gputime.trace() as trace:
    for _ in range(10):
        values = values.softmax(dim=1)
        before_ns = time.monotonic_ns()
        roots[(64,)](values, result, clock.address, trace.buffer, trace.size)
        stamp_ns, error_ns = result.tolist()
        after_ns = time.monotonic_ns()
        assert before_ns - error_ns <= stamp_ns <= after_ns + error_ns

profile.export_chrome_trace("trace.json")
print(*trace.summary(), sep="\n")
print(f"host {before_ns}, device {stamp_ns} +- {error_ns}, host {after_ns} ns: in order")
