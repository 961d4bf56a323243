"""Finds the drivers' handles inside the objects that users hold. It imports no framework."""

import ctypes
import os
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from . import _cuda
from ._library import Error, Status

# "cuda_module" or "cuda_library" and its handle, or "extension" and its ctypes.CDLL.
Holder = tuple[str, Any]


def holders(target: Any) -> Iterator[Holder]:
    """Each module of `target`, compiled and loaded if it was not yet."""
    classes = {f"{kind.__module__.split('.')[0]}.{kind.__name__}" for kind in type(target).__mro__}
    if isinstance(target, ModuleType | str | os.PathLike):
        yield "extension", _loaded(os.fspath(getattr(target, "__file__", target)))
    elif "cupy.RawKernel" in classes:
        yield "cuda_module", target.kernel.module.ptr
    elif "cupy.RawModule" in classes:
        yield "cuda_module", target.module.ptr
    elif "numba.CUDADispatcher" in classes:
        yield from _numba_holders(target)
    elif classes & {"cuda.ObjectCode", "cuda.Kernel"}:
        yield from holders(target.handle)
    elif "cuda.CUmodule" in classes:
        yield "cuda_module", int(target)
    elif "cuda.CUlibrary" in classes:
        yield "cuda_library", int(target)
    elif "cuda.CUfunction" in classes:
        yield "cuda_module", _cuda.owner("cuFuncGetModule", int(target))
    elif "cuda.CUkernel" in classes:
        yield "cuda_library", _cuda.owner("cuKernelGetLibrary", int(target))
    elif "triton.KernelInterface" in classes:
        raise TypeError("a Triton kernel needs no attaching: pass it Clock.address")
    else:
        raise TypeError(
            f"a {type(target).__name__} holds no CUDA C++; give a PyTorch extension, a CuPy kernel "
            "or module, a Numba kernel, or a cuda.core kernel or object code"
        )


def _loaded(path: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(os.path.abspath(path), os.RTLD_NOLOAD)
    except OSError as error:
        raise Error(f"{path} is no shared library that has been loaded", Status.INVALID) from error


def lacks(target: Any, header: str) -> Error:
    """The error for a target whose source does not include the header."""
    name = getattr(target, "__name__", None) or getattr(target, "name", None) or target
    return Error(f"the device code of {name} does not use <{header}>", Status.NOT_FOUND)


def _numba_holders(kernel: Any) -> Iterator[Holder]:
    """A kernel is a module for each signature, so it is barred from compiling any more."""
    if not kernel.overloads:
        raise Error(
            "the Numba kernel is not compiled yet; give cuda.jit a signature", Status.INVALID
        )
    for overload in kernel.overloads.values():
        handle = overload.library.get_cufunc().handle
        if isinstance(handle, ctypes.c_void_p):
            yield "cuda_module", _cuda.owner("cuFuncGetModule", handle.value or 0)
        else:
            yield from holders(handle)
    kernel.disable_compile()
