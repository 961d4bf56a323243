"""Waits for the kernels of a framework that uses AMD's HIP."""

import ctypes
import os

from ._library import Error, Status


def synchronize() -> None:
    """Waits for HIP's current device. It does nothing in a process that has not loaded HIP."""
    # Frameworks bring their own copies, under several names.
    with open("/proc/self/maps", "rb") as maps:
        paths = {line.split(maxsplit=5)[5].strip() for line in maps if b"/libamdhip64" in line}
    for path in paths:
        if code := ctypes.CDLL(os.fsdecode(path), os.RTLD_NOLOAD).hipDeviceSynchronize():
            raise Error(f"HIP gave error {code}", Status.FAILED, "hipDeviceSynchronize", code)
