"""Failures of <gputime/check.h> in kernels, as exceptions."""

import ctypes
from typing import Any, NamedTuple, TypeVar

from . import _cuda, _library
from ._holders import holders, lacks
from ._library import Error, Status, text

_Target = TypeVar("_Target")


class Failure(NamedTuple):
    """One failed check."""

    file: str
    line: int
    block: tuple[int, ...]
    thread: tuple[int, ...]
    is_fatal: bool  # It was an ASSERT or a FAIL.
    values: dict[str, str]  # Each operand as it was written, and its value.
    message: str  # The kernel's own words, or "".
    text: str  # All of this but the file and line.


class CheckError(AssertionError):
    """Checks have failed in kernels. `failures` are the first few of `count`."""

    def __init__(self, failures: list[Failure], count: int) -> None:
        super().__init__(failures, count)
        self.failures, self.count = failures, count

    def __str__(self) -> str:
        lines = [f"{at.file}:{at.line}: Failure\n{at.text.rstrip()}" for at in self.failures]
        if self.count > len(self.failures):
            lines.append(f"and {self.count - len(self.failures)} more")
        return "\n".join(lines)


class _Watch(NamedTuple):
    handle: int
    context: ctypes.c_void_p
    target: Any  # Held, so that its module is not unloaded.


_watches: dict[tuple[str, int, int | None], _Watch] = {}


def watch(target: _Target) -> _Target:
    """Collects the failed checks of `target` on the current device from now on, and returns it.

    It is anything that `Clock.attach` takes. Call this before its kernels run.
    """
    for kind, handle in holders(target):
        if kind == "extension":
            if not hasattr(handle, "gputime_modules"):
                raise lacks(target, "gputime/check.h")
            kind, handle = "modules", ctypes.c_void_p.in_dll(handle, "gputime_modules").value
        if not handle:
            raise lacks(target, "gputime/check.h")
        context = _cuda.current_context()
        if (kind, handle, context.value) not in _watches:
            try:
                started = _library.watch[kind](handle)
            except Error as error:
                if error.status == Status.NOT_FOUND:
                    raise lacks(target, "gputime/check.h") from error
                raise
            context = _cuda.current_context()  # The runtime may only now have made one.
            _watches[kind, handle, context.value] = _Watch(started, context, target)
    return target


def check() -> None:
    """Waits for the watched kernels. Raises CheckError if a check has failed since the last call."""
    __tracebackhide__ = True
    failures: list[Failure] = []
    total, fault = 0, None
    handler = _library.gputime_failure_handler(lambda _, at: failures.append(_copy(at.contents)))
    for handle, context, _ in list(_watches.values()):
        count = ctypes.c_uint64()
        try:
            with _cuda.entered(context):
                _library.collect(handle, handler, None, count)
        except Error as error:
            fault = error
        total += count.value
    if failures:
        _raise_at(failures[0], CheckError(failures, total), fault)
    if fault:
        raise fault


def _copy(at: Any) -> Failure:
    values = {text(name): text(value) for name, value in zip(at.operands, at.values) if name}
    place = text(at.file), at.line, tuple(at.block), tuple(at.thread)
    return Failure(*place, at.is_fatal, values, text(at.message), text(at.text))


def _raise_at(failure: Failure, error: CheckError, cause: Error | None) -> None:
    """Raises from a frame at the kernel's line, so that tracebacks and test reports point there."""
    __tracebackhide__ = True
    code = compile("raise error from cause", failure.file, "exec")
    code = code.replace(co_firstlineno=max(failure.line, 1), co_name="device code")
    exec(code, {"error": error, "cause": cause})  # noqa: S102
