"""Compiling a kernel with Numba, for one set of argument types. Only this module imports Numba.

The machine code is cached on disk, under a name that changes with everything that it depends on.
"""

import inspect
import threading
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any, get_args

import numba
import numpy as np
from numba.extending import overload, register_jitable

from semkin.engine.kernels import dispatch, heaps, string_lookup

_registering = threading.Lock()
# Numba notices a change only in a kernel's own file, and these shape its machine code too.
_SHARED_FILES = __file__, dispatch.__file__, heaps.__file__, string_lookup.__file__
_SHARED_SOURCE = zlib.crc32(b"".join(Path(file).read_bytes() for file in _SHARED_FILES))


def _compiled_like(array: Any, value: Any) -> Callable[[Any, Any], Any]:
    element_type = array.dtype
    return lambda array, value: element_type(value)


def _compiled_linear(array: Any, base: Any, value: Any, slope: Any) -> Callable[..., Any]:
    # Numba's operators widen integers to 64 bits; its ufuncs do not.
    element_type = array.dtype
    return lambda array, base, value, slope: np.add(
        element_type(base), np.multiply(element_type(value), element_type(slope))
    )


def _compiled_unsigned(position: Any) -> Callable[[Any], Any]:
    return lambda position: np.uint64(position)


# The compiled forms of three helpers that kernels call. Numba calls each `_compiled_...` with the
# arguments' types, and compiles the function that it returns.
overload(dispatch.linear, strict=False)(_compiled_linear)
overload(dispatch.like, strict=False)(_compiled_like)
overload(dispatch.unsigned, strict=False)(_compiled_unsigned)


def _numba_type(argument: Any, is_written: bool) -> Any:
    if isinstance(argument, np.ndarray):
        # Inputs are typed read-only, so that mapped and ordinary arrays share one compilation.
        return numba.types.Array(numba.from_dtype(argument.dtype), 1, "C", readonly=not is_written)
    if isinstance(argument, tuple):
        return numba.types.Tuple([_numba_type(field, is_written) for field in argument])
    return numba.typeof(argument)


def compile_kernel(function: Callable[..., Any], arguments: Sequence[Any]) -> Callable[..., Any]:
    """The compiled form of a kernel, for arguments of the same types as these.

    A fork waits while another thread is in here: see `engine/forks.py`.
    """
    with _registering:
        # Make known to Numba the `@inlined` functions that were defined since the last time.
        while dispatch.helpers:
            register_jitable(forceinline=True)(dispatch.helpers.pop())

    parameters = inspect.signature(function).parameters.values()
    # The annotations `Out` and `Written[...]` carry the mark "written".
    signature = tuple(
        _numba_type(argument, "written" in get_args(parameter.annotation))
        for argument, parameter in zip(arguments, parameters, strict=True)
    )
    return _compiled(_named_for_cache(function, signature), signature)


def _named_for_cache(function: Callable[..., Any], signature: tuple[Any, ...]) -> FunctionType:
    """A copy of a function, whose name has a checksum of what its machine code depends on."""
    # Processes that cache two signatures under one name at once can swap their machine code.
    named = FunctionType(function.__code__, function.__globals__)
    # Imported constants are compiled in, and Numba does not notice when they change.
    constants = [value for value in function.__globals__.values() if type(value) is int]
    checksum = zlib.crc32(f"{signature}{constants}".encode(), _SHARED_SOURCE)
    named.__qualname__ = f"{function.__name__}_{checksum:08x}"
    return named


def _compiled(function: FunctionType, signature: tuple[Any, ...]) -> Callable[..., Any]:
    """Compile a function through Numba's cache, or without it if the cache cannot be used."""
    options = {"nogil": True, "error_model": "numpy"}
    compiled: Callable[..., Any]
    try:
        try:
            compiled = numba.njit([signature], cache=True, **options)(function)
        except Exception:
            # With no signature to compile, this only empties the cache, which may be damaged.
            numba.njit(cache=True, **options)(function).recompile()
            compiled = numba.njit([signature], cache=True, **options)(function)
    except Exception:
        # The cache is unwritable or full. A fault in the kernel itself recurs here.
        compiled = numba.njit([signature], **options)(function)
    return compiled
