"""A device's clock."""

import atexit
import ctypes
import functools
import numbers
import operator
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from . import _arrays, _cuda, _hip, _library
from ._holders import holders, lacks
from ._library import Error, Status

_Target = TypeVar("_Target")

open_clocks: list["Clock"] = []
atexit.register(_library.stop_threads)


class Info(NamedTuple):
    """What has been learnt about a counter: gputime_info in <gputime/host.h>."""

    reported_hz: int  # What the driver said, or 0.
    frequency_hz: int  # The rate in effect.
    measured_hz: float  # 0 until two syncs show it.
    drift_ppm: float
    processor_hz: float  # 0 if it was not seen.
    offset_ns: int  # The counter, read as nanoseconds since 1970, less time.time_ns().
    step_ns: int
    skew_ns: int  # The most that one SM was seen to be ahead of another.
    error_ns: int  # How far a stamp can be from the host's clock just now.
    sync_ns: int  # How long the last sync took.
    read_cycles: int


class Timeout(NamedTuple):
    """A thread whose bounded wait ran out."""

    file: str  # The end of the source's name.
    line: int
    block: tuple[int, ...]
    thread: tuple[int, ...]
    waited_ns: int
    limit_ns: int
    detail: int


def whole(name: str, value: int, bits: int = 63) -> int:
    """Refuses a number that ctypes would silently wrap."""
    if not 0 <= operator.index(value) < 1 << bits:
        raise ValueError(f"{name} must be from 0 to 2**{bits} - 1, not {value}")
    return operator.index(value)


class Clock:
    """Ties a device's counter to `time.monotonic_ns()`, and keeps it so until it is closed.

    `device` is a CUDA ordinal, by default that of the current device. With `hsa` it is an AMD GPU's.
    In place of a GPU it may be a function that reads any counter, whose rate may be given as `hz`.
    `calibrate_ns` and `manual_sync` are those of gputime_options in <gputime/host.h>.
    """

    def __init__(
        self,
        device: int | Callable[[], int] | None = None,
        *,
        hsa: bool = False,
        hz: int = 0,
        calibrate_ns: int = 0,
        manual_sync: bool = False,
    ) -> None:
        self.cuda_device: int | None = None
        self._is_amd = hsa
        self._pointer = None
        self._sampler_error: BaseException | None = None
        self._spare_buffers: dict[int, list[int]] = {}  # For spans, by size.
        options = _library.gputime_options(whole("calibrate_ns", calibrate_ns), False, manual_sync)
        if callable(device):
            self._sampler = _library.gputime_sampler(functools.partial(self._sample, device))
            self._pointer = self._sampling(
                _library.open_sampler, self._sampler, None, whole("hz", hz), options
            )
        elif hsa:
            self._pointer = _library.open_hsa(whole("device", device or 0, 31), options)
        else:
            self.cuda_device = _cuda.current_device() if device is None else device
            self._pointer = _library.open_cuda(whole("device", self.cuda_device, 31), options)
        open_clocks.append(self)

    def _sample(self, read: Callable[[], int], _: object, reading: Any) -> bool:
        try:
            reading.contents.ticks = read()
        except BaseException as error:  # noqa: BLE001 - It cannot cross the library.
            self._sampler_error = error
            return False
        return True

    def _sampling(self, call: Any, *arguments: Any) -> Any:
        """Makes a call that may run the sampler, and raises what that did."""
        self._sampler_error = None
        try:
            return call(*arguments)
        except Error as error:
            raise self._sampler_error or error from None

    @property
    def _handle(self) -> ctypes.c_void_p:
        if not self._pointer:
            raise Error("the clock is closed", Status.INVALID)
        return ctypes.c_void_p(self._pointer)

    def _wait_for_kernels(self) -> None:
        if self.cuda_device is not None:
            _cuda.synchronize(self.cuda_device)
        elif self._is_amd:
            _hip.synchronize()

    def close(self) -> None:
        """Stops keeping in step. No other thread may be using the clock."""
        pointer, self._pointer = self._pointer, None
        if pointer:
            open_clocks.remove(self)
            _library.close(pointer)

    def __enter__(self) -> "Clock":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a Clock cannot be copied or pickled; open one in each process")

    def attach(self, target: _Target) -> _Target:
        """Gives the time to the CUDA C++ in `target`, and returns it.

        It is a PyTorch extension or its path, a CuPy RawKernel or RawModule, a Numba kernel, a
        cuda.core Kernel or ObjectCode, or a handle from cuda.bindings.
        """
        for kind, handle in holders(target):
            extra = None
            if kind == "extension":
                if not hasattr(handle, "gputime_get_symbols"):
                    raise lacks(target, "gputime.h")
                handle.gputime_get_symbols.restype = ctypes.c_void_p
                extra = getattr(handle, "gputime_exchange_hip_device", None)
                kind = "hip_symbols" if extra else "cuda_symbols"
                handle = handle.gputime_get_symbols()
            try:
                _library.attach[kind](self._handle, handle, extra)
            except Error as error:
                if error.status == Status.NOT_FOUND:
                    raise lacks(target, "gputime.h") from error
                raise
        return target

    def attach_hsa_executable(self, handle: int) -> None:
        """The same for the `handle` of a frozen hsa_executable_t."""
        _library.attach["hsa_executable"](self._handle, whole("handle", handle, 64), None)

    @property
    def address(self) -> int:
        """The argument that gives a Triton or Numba kernel this clock."""
        return int(_library.live_address(self._handle))

    def page(self) -> bytes:
        """The current gputime_page, for a kernel that takes one by value."""
        page = _library.gputime_page()
        _library.get_page(self._handle, page)
        return bytes(page)

    def info(self) -> Info:
        """The counter's rate and step, and the error bound."""
        info = _library.gputime_info()
        _library.get_info(self._handle, info, ctypes.sizeof(info))
        return Info(*(getattr(info, name) for name in Info._fields))

    def sync(self) -> None:
        """Syncs now. Only a sampler's clock, or one with `manual_sync`, needs it."""
        self._sampling(_library.sync, self._handle)

    def to_host_ns(self, ticks: Any) -> Any:
        """Converts one counter value to an int, or an array of them to a new array on the host."""
        if isinstance(ticks, numbers.Integral):
            return self.to_host_ns([int(ticks)])[0]
        source = _arrays.on_host(ticks)
        result = _arrays.empty_like(source)
        _library.convert_ticks(self._handle, source.address, result.address, source.length)
        return result.values

    def cancel_waits(self) -> None:
        """Ends the device's bounded waits, and any that start before `reset_waits`."""
        _library.cancel_waits(self._handle)

    def limit_waits(self, limit_ns: int) -> None:
        """Gives running and later waits this limit in place of their own, or with 0 their own."""
        _library.limit_waits(self._handle, whole("limit_ns", limit_ns))

    def reset_waits(self) -> None:
        """Takes back a cancel, and forgets the timeouts."""
        _library.reset_waits(self._handle)

    def timeouts(self) -> list[Timeout]:
        """The first 128 waits that ran out. It works beside a hung kernel, and after a trap."""
        found = (_library.gputime_timeout * _library.MOST_TIMEOUTS)()
        count = _library.get_timeouts(self._handle, found, len(found), ctypes.sizeof(found[0]))
        return [
            Timeout(
                _library.text(at.file),
                at.line,
                tuple(at.block),
                tuple(at.thread),
                at.waited_ns,
                at.limit_ns,
                at.detail,
            )
            for at in found[:count]
        ]


def current_clock() -> Clock:
    """An open clock of the current CUDA device. If there is none, this opens one for good."""
    device = _cuda.current_device()
    clocks = [clock for clock in open_clocks if clock.cuda_device == device]
    return clocks[0] if clocks else Clock(device)
