"""Adds spans to what torch.profiler exports. It has no hook for that, so two methods are wrapped."""

import functools
import weakref
from typing import Any

import torch

from ._trace import Trace, merge

_offered: weakref.WeakSet[Trace] = weakref.WeakSet()
# Those that a profiler saw and has yet to export. Their users may have let go of them.
_held: set[Trace] = set()


def offer(trace: Trace) -> None:
    """Called as a trace begins and ends."""
    _offered.add(trace)
    if torch.autograd._profiler_enabled():
        _held.add(trace)


_stop = torch.autograd.profiler.profile.__exit__
_export = torch.profiler.profile.export_chrome_trace


@functools.wraps(_stop)
def _stop_and_hold(self: Any, *exception: Any) -> Any:
    """A trace that encloses the whole profile saw no profiler at either of its own ends."""
    _held.update(trace for trace in _offered if trace.buffer)
    return _stop(self, *exception)


@functools.wraps(_export)
def _export_with_spans(self: Any, path: str, *arguments: Any, **options: Any) -> Any:
    result = _export(self, path, *arguments, **options)
    # These come from time.perf_counter_ns(), which on Linux is the monotonic clock.
    start_ns, end_ns = self.profiler.profiling_start_time_ns, self.profiler.profiling_end_time_ns
    traces = [
        trace
        for trace in sorted(_offered, key=lambda trace: trace.start_ns)
        if trace.start_ns < end_ns and (trace.buffer or (trace._ended and trace.end_ns > start_ns))
    ]
    if traces:
        merge(path, path, *traces)
    _held.difference_update(traces)
    return result


torch.autograd.profiler.profile.__exit__ = _stop_and_hold
torch.profiler.profile.export_chrome_trace = _export_with_spans
