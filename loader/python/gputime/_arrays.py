"""Arrays of 64-bit stamps, from whichever library."""

import array
from typing import Any, NamedTuple

from . import _library


class Words(NamedTuple):
    """An array that lies in one piece in the host's memory."""

    values: Any
    address: int
    length: int


def on_host(values: Any) -> Words:
    """A NumPy array if `values` is any framework's, and otherwise an `array.array`."""
    for fetch in ("cpu", "get", "copy_to_host"):  # PyTorch, CuPy and Numba.
        if hasattr(values, fetch):
            values = getattr(values, fetch)()
            break
    if not hasattr(values, "__array__"):
        if not (isinstance(values, array.array) and values.typecode in "qQ"):
            if isinstance(values, bytes | bytearray):
                raise TypeError("stamps are int64 or uint64; cast the bytes with memoryview")
            values = array.array("Q", (n + 2**64 if -(2**63) <= n < 0 else n for n in values))
        return Words(values, *values.buffer_info())

    import numpy

    values = numpy.require(values, requirements=["C", "A", "E"])
    if values.dtype not in (numpy.int64, numpy.uint64):
        raise TypeError(f"stamps are int64 or uint64, and {values.dtype} has not kept them whole")
    return Words(values, values.ctypes.data, values.size)


def empty_like(words: Words) -> Words:
    """A new array of the same kind and shape."""
    if isinstance(words.values, array.array):
        return on_host(array.array(words.values.typecode, [0]) * words.length)

    import numpy

    return on_host(numpy.empty_like(words.values))


def stamps(values: Any) -> Any:
    """Brings times that kernels read to the host. Raises Error if a kernel had no clock."""
    words = on_host(values)
    _library.check_stamps(words.address, words.length)
    return words.values
