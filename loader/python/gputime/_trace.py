"""Spans: a buffer for kernels to fill, and what they left in it."""

import os
import sys
import time
import weakref
from typing import Any, NamedTuple

from . import _library
from ._clock import Clock, current_clock, whole
from ._library import Error, Status, text

# json, subprocess and tempfile are imported where they are used: they would double the time that
# `import gputime` takes.

Path = str | os.PathLike[str]
_KINDS = "span", "open", "mark"


class Span(NamedTuple):
    """One warp's span, on the clock of `time.monotonic_ns()`."""

    name: str
    track: str
    kind: str  # "span", "mark", or "open" for one that never ended.
    start_ns: int
    end_ns: int
    value: int | None
    block: int  # Counted with x running fastest, as is the thread that recorded.
    thread: int
    sm: int


class Total(NamedTuple):
    """The spans of one name on one track."""

    track: str
    name: str
    count: int  # type: ignore[assignment]
    total_ns: float
    median_ns: float
    p99_ns: float


def _command(*arguments: Path) -> bytes:
    import subprocess

    done = subprocess.run([_library.COMMAND, "trace", *arguments], capture_output=True, check=False)
    said = text(done.stderr).strip().removeprefix("gputime: ")
    if done.returncode:
        raise Error(said or f"`gputime trace` ended with status {done.returncode}")
    if said:
        import warnings

        warnings.warn(said, RuntimeWarning, stacklevel=3)
    return done.stdout


def summarize(path: Path) -> list[Total]:
    """Where the time went in a trace file, the largest total first."""
    import json

    totals = json.loads(_command("summary", "--json", "--", path))["totals"]
    return [Total(*(total[name] for name in Total._fields)) for total in totals]


def merge(output: Path, *inputs: "Path | Trace") -> None:
    """Writes traces, ours or PyTorch's, on one time axis. `output` may be one of them."""
    import tempfile

    output = os.path.realpath(output)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(output)) as folder:
        paths = [
            one._write(f"{folder}/spans{i}.json") if isinstance(one, Trace) else one
            for i, one in enumerate(inputs)
        ]
        # The command replaces no other program's trace, so only an input is replaced from here.
        in_place = any(os.path.realpath(path) == output for path in paths)
        merged = f"{folder}/merged-{os.path.basename(output)}" if in_place else output
        _command("merge", "-o", merged, "--", *paths)
        os.replace(merged, output)


class Trace:
    """What `gputime.trace` gives. Pass `buffer` and `size` to kernels; outside `with`, it is 0."""

    def __init__(self, path: Path | None, clock: Clock | None, size: int) -> None:
        self.buffer, self.size = 0, whole("size", size)
        self.start_ns = self.end_ns = 0
        self._path, self._clock = path, clock or current_clock()
        self._ended: _Records | None = None

    def __enter__(self) -> "Trace":
        if self.start_ns:
            raise Error("a trace is recorded once; call gputime.trace again", Status.INVALID)
        spare = self._clock._spare_buffers.setdefault(self.size, [])
        if spare:
            _library.zero(self._clock._handle, spare[-1], self.size)
        self.buffer = spare.pop() if spare else _library.allocate(self._clock._handle, self.size)
        self.start_ns = time.monotonic_ns()
        self._tell_profiler()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        """After an exception, a kernel may be hung: keep what is there, and wait for nothing."""
        try:
            if not kind:
                self._clock._wait_for_kernels()
            self._ended = self._records()
            if not kind:
                self._clock._spare_buffers[self.size].append(self.buffer)
        except Error:
            if not kind:
                raise
        finally:
            self.buffer, self.end_ns = 0, time.monotonic_ns()
        if self._ended:
            self._tell_profiler()
            if self._path is not None:
                self.save(self._path)

    def _tell_profiler(self) -> None:
        if "torch" in sys.modules:
            from . import _torch

            _torch.offer(self)

    def _records(self) -> "_Records":
        if self._ended:
            return self._ended
        if not self.buffer:
            raise Error("the trace has not begun, or its spans were lost", Status.INVALID)
        return _Records(_library.read_spans(self._clock._handle, self.buffer, self.size))

    def _write(self, path: str) -> str:
        records = self._records()
        _library.save_spans(records.pointer, os.fsencode(path))
        return path

    @property
    def dropped(self) -> int:
        """How many spans did not fit their tracks or the buffer."""
        records = self._records()
        return int(records.pointer.contents.totals.dropped)

    def spans(self) -> list[Span]:
        """Every span and mark. Within `with` they are those so far, and no kernel is waited for."""
        records = self._records()
        spans = records.pointer.contents
        return [
            Span(
                text(at.name),
                text(at.track),
                _KINDS[at.kind],
                at.start_ns,
                at.end_ns,
                at.value if at.has_value else None,
                at.block,
                at.thread,
                at.sm,
            )
            for at in spans.records[: spans.totals.spans]
        ]

    def summary(self) -> list[Total]:
        """Where the time went, the largest total first."""
        import tempfile

        with tempfile.TemporaryDirectory() as folder:
            return summarize(self._write(f"{folder}/spans.json"))

    def save(self, path: Path) -> None:
        """Writes a file for Perfetto, compressed if its name ends in .gz."""
        merge(path, self)


class _Records:
    """Owns a gputime_spans."""

    def __init__(self, pointer: Any) -> None:
        self.pointer = pointer
        weakref.finalize(self, _library.free_spans, pointer).atexit = False


def trace(path: Path | None = None, *, clock: Clock | None = None, size: int = 32 << 20) -> Trace:
    """`with gputime.trace() as trace:` collects the spans of the kernels that are given its buffer.

    Leaving waits for the GPU, and saves to `path` if there is one. The spans also join the trace of
    a `torch.profiler.profile` that ran meanwhile. `clock` defaults to the current CUDA device's.
    """
    return Trace(path, clock, size)
