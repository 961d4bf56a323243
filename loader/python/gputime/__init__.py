"""The host's clock, bounded waits, spans and assertions in GPU kernels. See docs/python.md."""

from ._arrays import stamps
from ._checks import CheckError, Failure, check, watch
from ._clock import Clock, Info, Timeout
from ._library import PREFIX as _PREFIX
from ._library import Error, Status
from ._trace import Span, Total, Trace, merge, summarize, trace

__all__ = [
    "CheckError",
    "Clock",
    "Error",
    "Failure",
    "Info",
    "Span",
    "Status",
    "Timeout",
    "Total",
    "Trace",
    "check",
    "get_include",
    "merge",
    "stamps",
    "summarize",
    "trace",
    "watch",
]


def get_include() -> str:
    """The folder that holds <gputime.h>, for a compiler's -I."""
    return f"{_PREFIX}/include"
