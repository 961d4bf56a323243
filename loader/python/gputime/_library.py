"""libgputime's structs and calls, for ctypes. The C headers have their contracts."""

import ctypes
import enum
import os
from ctypes import (
    POINTER,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

PREFIX = os.path.dirname(os.path.abspath(__file__))
COMMAND = f"{PREFIX}/bin/gputime"


class Status(enum.IntEnum):
    """The kind of a failure."""

    INVALID = 1  # An argument or a module is not what it should be.
    NO_DEVICE = 2  # There is no such driver or device.
    NOT_FOUND = 3  # The module has no such symbol.
    BUSY = 4  # The device did not answer in time; try again.
    FAULT = 5  # A kernel trapped or made a bad access.
    FAILED = 6  # Anything else.


class Error(RuntimeError):
    """A failure. `call` and `vendor_code` are set if it came from a driver."""

    def __init__(
        self, message: str, status: Status = Status.FAILED, call: str = "", vendor_code: int = 0
    ) -> None:
        super().__init__(message)
        self.status, self.call, self.vendor_code = status, call, vendor_code


def _struct(c_name: str, /, **fields: Any) -> Any:
    return type(c_name, (ctypes.Structure,), {"_fields_": list(fields.items())})


gputime_error = _struct(
    "gputime_error", status=c_int, vendor_code=c_int, call=c_char_p, message=c_char * 1024
)
gputime_options = _struct(
    "gputime_options", calibrate_ns=c_uint64, trust_reported_hz=c_bool, manual_sync=c_bool
)
gputime_reading = _struct("gputime_reading", ticks=c_uint64, cycles=c_uint64, cycle_bits=c_uint32)
gputime_page = c_uint64 * 39
gputime_info = _struct(
    "gputime_info",
    reported_hz=c_uint64,
    frequency_hz=c_uint64,
    measured_hz=c_double,
    drift_ppm=c_double,
    processor_hz=c_double,
    offset_ns=c_int64,
    step_ns=c_uint64,
    skew_ns=c_uint64,
    error_ns=c_uint64,
    sync_ns=c_uint64,
    read_cycles=c_uint32,
)
gputime_timeout = _struct(
    "gputime_timeout",
    waited_ns=c_uint64,
    limit_ns=c_uint64,
    detail=c_int64,
    block=c_uint32 * 3,
    thread=c_uint32 * 3,
    line=c_uint64,
    file=c_char * 72,
)
gputime_record = _struct(
    "gputime_record",
    name=c_char_p,
    track=c_char_p,
    start_ns=c_uint64,
    end_ns=c_uint64,
    value=c_int64,
    block=c_uint64,
    thread=c_uint32,
    sm=c_uint16,
    warp=c_uint16,
    kind=c_int,
    has_value=c_bool,
)
gputime_trace_totals = _struct(
    "gputime_trace_totals",
    spans=c_uint64,
    dropped=c_uint64,
    unclosed=c_uint64,
    error_ns=c_uint64,
    step_ns=c_uint64,
)
gputime_spans = _struct(
    "gputime_spans", records=POINTER(gputime_record), totals=gputime_trace_totals
)
gputime_failure = _struct(
    "gputime_failure",
    size=c_size_t,
    file=c_char_p,
    line=c_uint32,
    is_fatal=c_bool,
    block=c_uint32 * 3,
    thread=c_uint32 * 3,
    operands=c_char_p * 3,
    values=c_char_p * 3,
    message=c_char_p,
    text=c_char_p,
)
gputime_failure_handler = ctypes.CFUNCTYPE(None, c_void_p, POINTER(gputime_failure))
gputime_sampler = ctypes.CFUNCTYPE(c_bool, c_void_p, POINTER(gputime_reading))
MOST_TIMEOUTS = 128

_library = ctypes.CDLL(f"{PREFIX}/lib/libgputime.so")


def text(data: bytes | None) -> str:
    """A C string, which need not be UTF-8."""
    return (data or b"").decode(errors="backslashreplace")


def _plain(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *parameters)((f"gputime_{name}", _library))


def _checked(name: str, result: Any, *parameters: Any) -> Any:
    """A call whose last parameter is a gputime_error. That is left out, and raised."""
    function = _plain(name, result, *parameters, POINTER(gputime_error))

    def call(*arguments: Any) -> Any:
        error = gputime_error()
        if value := function(*arguments, error):
            return value
        raise Error(text(error.message), Status(error.status), text(error.call), error.vendor_code)

    return call


_clock, _options = c_void_p, POINTER(gputime_options)
open_cuda = _checked("open_cuda", _clock, c_int, _options)
open_hsa = _checked("open_hsa", _clock, c_int, _options)
open_sampler = _checked("open_sampler", _clock, gputime_sampler, c_void_p, c_uint64, _options)
close = _plain("close", None, _clock)
stop_threads = _plain("stop_threads", None)
sync = _checked("sync", c_bool, _clock)
get_page = _plain("get_page", None, _clock, POINTER(gputime_page))
get_info = _plain("get_info_sized", None, _clock, POINTER(gputime_info), c_size_t)
live_address = _checked("live_address", c_void_p, _clock)
convert_ticks = _checked("convert_ticks", c_bool, _clock, c_void_p, c_void_p, c_size_t)
check_stamps = _checked("check_stamps", c_bool, c_void_p, c_size_t)

# Each takes a handle, and then a stream that it does not use or HIP's choice of device.
attach = {
    kind: _checked(f"attach_{kind}", c_bool, _clock, c_uint64, c_void_p)
    for kind in ("cuda_module", "cuda_library", "cuda_symbols", "hip_symbols", "hsa_executable")
}

cancel_waits = _checked("cancel_waits", c_bool, _clock)
limit_waits = _checked("limit_waits", c_bool, _clock, c_uint64)
reset_waits = _checked("reset_waits", c_bool, _clock)
get_timeouts = _plain(
    "get_timeouts_sized", c_size_t, _clock, POINTER(gputime_timeout), c_size_t, c_size_t
)

allocate = _checked("allocate", c_void_p, _clock, c_size_t)
zero = _checked("zero", c_bool, _clock, c_void_p, c_size_t)
read_spans = _checked("read_spans", POINTER(gputime_spans), _clock, c_void_p, c_size_t)
save_spans = _checked("save_spans", c_bool, POINTER(gputime_spans), c_char_p)
free_spans = _plain("free_spans", None, POINTER(gputime_spans))

watch = {
    kind: _checked(f"watch_{kind}", c_void_p, c_void_p)
    for kind in ("cuda_module", "cuda_library", "modules")
}
collect = _checked(
    "collect", c_bool, c_void_p, gputime_failure_handler, c_void_p, POINTER(c_uint64)
)
