"""The time, bounded waits and spans in Triton kernels, on NVIDIA GPUs. See docs/python.md.

A parameter named `clock` is the value of `Clock.address`, passed to the kernel as an argument.
"""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

import triton
import triton.language as tl
from triton.language import core

from ._snippets import KEEP, PTX, snippet

DONE, TIMED_OUT, CANCELLED = map(tl.constexpr, range(3))
"""What `wait` gives."""

_LESS, _EQUAL, _GREATER = 1, 2, 4
_COMPARISONS = {
    "<": _LESS,
    "<=": _LESS | _EQUAL,
    "==": _EQUAL,
    "!=": _LESS | _GREATER,
    ">=": _EQUAL | _GREATER,
    ">": _GREATER,
}

_Callable = TypeVar("_Callable", bound=Callable[..., Any])


def _nothing():  # type: ignore[no-untyped-def]
    pass


_version = triton.jit(_nothing)
_version.hash = hashlib.sha256(PTX.encode()).hexdigest()


def _builtin(function: _Callable) -> _Callable:
    """Lets kernels call it, and keeps Triton's cache from serving code of another gputime."""
    marked: Any = function if isinstance(function, type) else core.builtin(function)
    marked.__triton_aggregate__, marked.hash_attrs = True, [_version]
    return marked  # type: ignore[no-any-return]


def _plain(value: Any) -> Any:
    return value.value if isinstance(value, tl.constexpr) else value


def _run(semantic: Any, name: str, *inputs: Any, text: str | None = None) -> Any:
    """Emits a snippet, and gives its outputs."""
    if semantic.builder.options.backend_name != "cuda":
        raise NotImplementedError("gputime.triton is for NVIDIA GPUs")
    words = [semantic.to_tensor(value) for value in inputs]
    if any(word.shape or word.dtype.is_floating() for word in words):
        raise TypeError("gputime.triton takes single integers and pointers, not blocks or floats")
    words = [semantic.cast(word, tl.int64) for word in words]
    assembly, constraints, outputs = snippet(name, len(words), text)
    return core.inline_asm_elementwise(
        assembly, constraints, words, [tl.int64] * outputs, False, 1, _semantic=semantic
    )


def _address(semantic: Any, clock: Any) -> Any:
    """Catches a forgotten or misplaced argument, as no small integer or tensor is a clock."""
    if not isinstance(clock, tl.tensor) or clock.dtype not in (tl.int64, tl.uint64):
        raise TypeError("the clock must be a kernel argument that is given Clock.address")
    return semantic.and_(clock, KEEP)


@_builtin
def ticks(_semantic: Any = None) -> Any:
    """The steady counter, for `Clock.to_host_ns`. Each warp reads it for itself."""
    return _run(_semantic, "ticks")[0]


@_builtin
def now_ns(clock: Any, _semantic: Any = None) -> Any:
    """The host's `time.monotonic_ns()`, as an int64. Each warp reads it for itself."""
    return _run(_semantic, "now_ns", _address(_semantic, clock))[0]


@_builtin
def error_ns(clock: Any, _semantic: Any = None) -> Any:
    """How far `now_ns` can be from the host's clock just now."""
    return _run(_semantic, "error_ns", _address(_semantic, clock))[0]


@_builtin
def wait(
    clock: Any,
    pointer: Any,
    comparison: str,
    value: Any,
    limit_ns: Any,
    detail: Any = 0,
    _semantic: Any = None,
    _generator: Any = None,
) -> Any:
    """Waits until the int32 or int64 at `pointer` compares so with `value`, and acquires it.

    Gives DONE, TIMED_OUT or CANCELLED. `Clock.timeouts` reports a timeout with its `detail`.
    """
    if _plain(comparison) not in _COMPARISONS:
        raise ValueError(f"the comparison must be one of {' '.join(_COMPARISONS)}")
    if not pointer.dtype.is_ptr() or pointer.dtype.element_ty not in (tl.int32, tl.int64):
        raise TypeError("wait needs a pointer to an int32 or an int64")
    wide = pointer.dtype.element_ty == tl.int64
    file, line = _generator.file_name, _generator.begin_line + _generator.cur_node.lineno
    condition = pointer, wide, value, _COMPARISONS[_plain(comparison)]
    report = detail, len(file.encode()) + 1, line
    return _run(
        _semantic, "wait", _address(_semantic, clock), *condition, limit_ns, *report, text=file
    )[0]


@_builtin
class track:
    """`with track(...)` gives each warp room for `capacity` spans in a trace's buffer.

    A kernel has one, outside any loop. With `ring`, a full track keeps its latest spans. Where
    `skip` is true, or `buffer` is 0, nothing is recorded.
    """

    def __init__(
        self,
        buffer: Any,
        size: Any,
        capacity: Any,
        name: str = "",
        ring: bool = False,
        skip: Any = False,
        _semantic: Any = None,
    ) -> None:
        self._semantic = _semantic
        _run(_semantic, "open_track", buffer, size, capacity, ring, skip, text=_plain(name))

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        _run(self._semantic, "close_track")


def _record(semantic: Any, kind: str, name: str, value: Any) -> Any:
    has_value = _plain(value) is not None
    return _run(semantic, kind, has_value, value if has_value else 0, text=_plain(name))


@_builtin
class span:
    """`with span(name)` times its body, within a `track`. A `value` takes the room of a span."""

    def __init__(self, name: str, value: Any = None, _semantic: Any = None) -> None:
        self._semantic = _semantic
        self._begun = _record(_semantic, "begin_span", name, value)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        _run(self._semantic, "end_span", *self._begun)


@_builtin
def mark(name: str, value: Any = None, _semantic: Any = None) -> None:
    """Marks an instant, within a `track`."""
    _record(_semantic, "mark", name, value)
