"""The time in Numba's CUDA kernels. See docs/python.md.

A parameter named `clock` is the value of `Clock.address`, passed to the kernel as an argument.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.cuda.extending import intrinsic

from ._snippets import KEEP, snippet


def _run(name: str, *inputs: Any) -> Any:
    """The signature and the code generator of an intrinsic."""
    if any(kind not in (types.int64, types.uint64) for kind in inputs):
        raise TypeError("the clock must be a kernel argument that is given Clock.address")

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        assembly, constraints, _ = snippet(name, len(inputs))
        kind = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * len(inputs))
        clocks = [builder.and_(value, value.type(KEEP)) for value in values]
        return builder.asm(kind, assembly, constraints, clocks, side_effect=True)

    return types.int64(*inputs), generate


def _ticks(_context: Any) -> Any:
    """The steady counter, for `Clock.to_host_ns`."""
    return _run("ticks")


def _now_ns(_context: Any, clock: Any) -> Any:
    """The host's `time.monotonic_ns()`, as an int64."""
    return _run("now_ns", clock)


def _error_ns(_context: Any, clock: Any) -> Any:
    """How far `now_ns` can be from the host's clock just now."""
    return _run("error_ns", clock)


ticks, now_ns, error_ns = intrinsic(_ticks), intrinsic(_now_ns), intrinsic(_error_ns)
