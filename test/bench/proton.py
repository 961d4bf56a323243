"""What a record of Triton's Proton costs, in Triton kernels like two of those in spans.cu.

Proton can only be put in Triton's own kernels. Each times its own loop, so the copying out of
Proton's buffer is not counted.
"""

# mypy: ignore-errors
import tempfile

import torch
import triton
import triton.language as tl
import triton.profiler as proton
import triton.profiler.language as pl
from triton.language.extra.cuda import globaltimer

CYCLES_PER_NS = torch.cuda.get_device_properties(0).clock_rate / 1e6


@triton.jit
def chain(a, b, c, ns, k, SCOPES: tl.constexpr):
    lanes = tl.arange(0, 32)
    x, factor = tl.load(c + lanes), tl.load(c + 32 + lanes)
    start = globaltimer()
    for _ in tl.range(k, loop_unroll_factor=4):
        if SCOPES:
            pl.enter_scope("chain")
        for _ in tl.static_range(32):
            x = x * factor + factor
        if SCOPES:
            pl.exit_scope("chain")
    tl.store(c + lanes, x)
    tl.store(ns, globaltimer() - start)


@triton.jit
def tensor(a, b, c, ns, k, SCOPES: tl.constexpr):
    block = tl.program_id(0)
    rows, depths = tl.arange(0, 128), tl.arange(0, 64)
    a += block // 12 * 128 * k + rows[:, None] * 64 + depths[None, :]
    b += block % 12 * 128 * k + rows[None, :] * 64 + depths[:, None]
    sums = tl.zeros((128, 128), tl.float32)
    start = globaltimer()
    for done in range(0, k, 64):
        if SCOPES:
            pl.enter_scope("load")
        left, right = tl.load(a + 128 * done), tl.load(b + 128 * done)
        if SCOPES:
            pl.exit_scope("load")
            pl.enter_scope("multiply")
        sums = tl.dot(left, right, sums)
        if SCOPES:
            pl.exit_scope("multiply")
    tl.store(ns + block, globaltimer() - start)
    tl.store(c + (block * 128 + rows[:, None]) * 128 + rows[None, :], sums)


def least_cycles(kernel, blocks, warps, k, scopes):
    a, b = torch.zeros(2, 32 << 20, dtype=torch.half, device="cuda")
    c = torch.zeros(16 << 20, device="cuda")
    ns = torch.zeros(blocks, dtype=torch.int64, device="cuda")
    times = []
    for _ in range(5):
        kernel[(blocks,)](a, b, c, ns, k, scopes, num_warps=warps, num_stages=1)
        times.append(ns.max().item())
    return min(times) * CYCLES_PER_NS


pl.enable_semantic("triton")
print("kernel  blocks      k  cycles in a span  Proton's options  cycles a record")
for kernel, blocks, warps, k, spans in (tensor, 132, 8, 8192, 256), (chain, 1, 1, 20000, 20000):
    plain = least_cycles(kernel, blocks, warps, k, False) / spans
    for options in "", "clock32":
        with tempfile.TemporaryDirectory() as folder:
            mode = proton.mode.Default(optimizations=options)
            proton.start(f"{folder}/profile", backend="instrumentation", mode=mode)
            traced = least_cycles(kernel, blocks, warps, k, True) / spans
            print(f"{kernel.__name__:7} {blocks:6} {k:6} {plain:17.0f}", end=" ")
            print(f"{options or 'none':>17} {(traced - plain) / 2:16.1f}", flush=True)
            proton.finalize()
