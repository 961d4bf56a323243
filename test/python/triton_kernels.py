"""Kernels that use all of gputime.triton. They are compiled without a GPU, and run on one."""

import gputime.triton as gt
import triton
import triton.language as tl


@triton.jit
def stamp(out, clock):
    tl.store(out, gt.now_ns(clock))
    tl.store(out + 1, gt.error_ns(clock))
    tl.store(out + 2, gt.ticks())


@triton.jit
def wait(out, flag, clock, limit_ns, COMPARISON: tl.constexpr):
    result = gt.wait(clock, flag, COMPARISON, 5, limit_ns, detail=tl.program_id(0))
    lanes = tl.program_id(0) * 128 + tl.arange(0, 128)
    tl.store(out + lanes, result + lanes * 0)


@triton.jit
def _inner(i):
    with gt.span("inner é", i):
        gt.mark("mark")


@triton.jit
def rounds(buffer, size, count, CAPACITY: tl.constexpr, RING: tl.constexpr):
    with gt.track(buffer, size, CAPACITY, name="worker", ring=RING, skip=tl.program_id(0) == 1):
        for i in range(count):
            with gt.span("outer"):
                if i % 2 == 0:
                    _inner(i)


@triton.jit
def matmul(a, b, c, n, buffer, size):
    """Its loop is one that Triton pipelines."""
    rows, columns = tl.arange(0, 64)[:, None], tl.arange(0, 64)[None, :]
    total = tl.zeros((64, 64), tl.float32)
    with gt.track(buffer, size, 64):
        for k in range(0, n, 64):
            with gt.span("step"):
                left, right = (
                    tl.load(a + rows * n + columns + k),
                    tl.load(b + (rows + k) * 64 + columns),
                )
                total = tl.dot(left, right, total)
    tl.store(c + rows * 64 + columns, total)


@triton.jit
def _cycles():
    return tl.inline_asm_elementwise("mov.u64 $0, %clock64;", "=l", [], tl.int64, False, 1)


@triton.jit
def loop(out, clock, buffer, size, count, BODY: tl.constexpr):
    """For bench.py. The pragma keeps ptxas from unrolling it."""
    with gt.track(buffer, size, count):
        start = _cycles()
        live = start * 0
        for _ in range(count):
            tl.inline_asm_elementwise('.pragma "nounroll";', "=r", [], tl.int32, False, 1)
            if BODY == "ticks":
                live ^= gt.ticks()
            elif BODY == "now_ns":
                live ^= gt.now_ns(clock)
            else:
                with gt.span("span"):
                    pass
        tl.store(out, _cycles() - start)
        tl.store(out + 1, live)
