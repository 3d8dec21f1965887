"""Choosing, call by call, between a kernel's Python source and its compiled form.

Loading Numba costs a few tenths of a second, so kernels run in the interpreter until that has
cost about as much. No job then takes more than twice its best time.

A kernel takes one-dimensional contiguous arrays, plain numbers, and named tuples of these, which
it unpacks before its loops. An array that it writes to is annotated `Out`, and such a tuple
`Written[...]`. It checks no bounds. It calls only `like`, `linear`, `unsigned`, and helpers marked
`@inlined` in its own file, in `heaps.py` or in `string_lookup.py`, since Numba's cache notices no
change elsewhere.
"""

import os
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar

from numpy import ndarray

Value = TypeVar("Value")
Written: TypeAlias = Annotated[Value, "written"]
"""Annotates a named tuple whose arrays a kernel writes to."""
In: TypeAlias = Annotated[Any, "read"]
"""Annotates an array that a kernel only reads."""
Out: TypeAlias = Written[Any]
"""Annotates an array that a kernel writes to, and may read too."""
Function = TypeVar("Function", bound=Callable[..., Any])

# A step is one turn of an inner loop: about 0.15 µs in the interpreter.
STEPS_TO_LOAD_NUMBA = 3_000_000
"""No kernel is compiled until all of them together have taken this many steps."""
STEPS_TO_LOAD_KERNEL = 10_000
"""A kernel must also have taken this many steps itself."""

mode = os.environ.get("SEMKIN_KERNELS", "auto")
"""`auto`, `compiled` or `interpreted`."""

helpers: list[Callable[..., Any]] = []
"""The `@inlined` functions that Numba has not been told of yet."""
_steps_taken = 0


def expect(steps: int) -> None:
    """Announce a job of so many steps in all, before it calls its kernels a block at a time.

    A job that alone repays loading Numba uses up the allowance of `STEPS_TO_LOAD_NUMBA` at once.
    """
    global _steps_taken
    if steps > STEPS_TO_LOAD_NUMBA:
        _steps_taken += STEPS_TO_LOAD_NUMBA


def inlined(function: Function) -> Function:
    """Mark a function that kernels call. It is compiled into each of them."""
    helpers.append(function)
    return function


def like(array: In, value: Any) -> Any:
    """`value` in the element type of `array`.

    Numba would otherwise widen the arithmetic to 64 bits, and each vector instruction would handle
    fewer numbers. This body is the interpreter's. `compiler.py` has the compiled forms of this, of
    `linear` and of `unsigned`.
    """
    return value


def linear(array: In, base: int, value: int, slope: int) -> Any:
    """`base + value * slope`, worked out in the element type of `array`, which it must fit."""
    return base + value * slope


def unsigned(position: int) -> int:
    """A position that is not negative, which spares compiled indexing the test for that."""
    return position


class Kernel:
    """Decorates a loop that runs in the interpreter for small jobs, and compiled for large ones.

    Call it with `steps=`, an estimate of how many loop turns it will take.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self._steps_taken = 0
        self._versions: list[tuple[list[Any], Callable[..., Any]]] = []
        """The kinds of arguments that it has been compiled for, each with its *entry point*: the
        machine code itself, which skips Numba's check of the arguments' types."""

    def compiles(self, steps: int) -> bool:
        """Count `steps` as taken, and say whether to take them in compiled code."""
        global _steps_taken
        if mode != "auto":
            return mode == "compiled"
        _steps_taken += steps
        self._steps_taken += steps
        return _steps_taken >= STEPS_TO_LOAD_NUMBA and self._steps_taken >= STEPS_TO_LOAD_KERNEL

    def __call__(self, *arguments: Any, steps: int) -> Any:
        if self.compiles(steps):
            return self.run_compiled(*arguments)
        return self.function(*_views(arguments))

    def run_compiled(self, *arguments: Any) -> Any:
        """Run the compiled form, and compile it first for arguments of a new kind."""
        kinds: list[Any] = []
        _add_kinds(arguments, kinds)
        for known_kinds, entry_point in self._versions:
            if known_kinds == kinds:
                return entry_point(*arguments)
        from semkin.engine.kernels.compiler import compile_kernel

        compiled: Any = compile_kernel(self.function, arguments)
        # Inputs are compiled as read-only. Numba accepts a writable array for such an input inside
        # a plain tuple, but not inside a named one, so this first call gets plain tuples.
        unnamed = [tuple(value) if isinstance(value, tuple) else value for value in arguments]
        result = compiled(*unnamed)
        # Numba has now checked arguments of these kinds. That takes longer than a small job, so
        # later calls go straight to the entry point. `compiled` has just one, for one signature.
        (version,) = compiled.overloads.values()
        self._versions.append((kinds, version.entry_point))
        return result


def _views(arguments: tuple[Any, ...]) -> list[Any]:
    """The arguments, with a memory view for each array.

    Views yield Python's numbers, which are quicker than NumPy's and never wrap.
    """
    views = []
    for argument in arguments:
        if isinstance(argument, ndarray):
            argument = argument.data
        elif isinstance(argument, tuple):
            argument = _views(argument)
        views.append(argument)
    return views


def _add_kinds(arguments: tuple[Any, ...], kinds: list[Any]) -> None:
    """Add to `kinds` all that compiled code assumes of its arguments: their types, and each array's
    strides, which show whether it is one-dimensional and contiguous."""
    for argument in arguments:
        if isinstance(argument, ndarray):
            kinds.append(argument.dtype)
            kinds.append(argument.strides)
        elif isinstance(argument, tuple):
            _add_kinds(argument, kinds)
        else:
            kinds.append(type(argument))
