"""The caller's arrays and files as the library takes them. Each error names the argument."""

import os
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from heatbath._errors import InputError

FilePath: TypeAlias = str | os.PathLike[str]


def wrong_type(name: str, value: object, expected: str) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def whole(name: str, value: object) -> int:
    """A whole number from 1 up."""
    if not isinstance(value, int | np.integer):
        raise wrong_type(name, value, "a whole number")
    if value < 1:
        raise InputError(f"{name} must be at least 1, not {value}")
    return int(value)


def numbers(name: str, value: ArrayLike) -> NDArray[Any]:
    """An array of booleans, integers or floats, which is `value` itself if that is one."""
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{name} is a masked array, whose mask would be lost; use its filled()")
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must be an array of real numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        kind = f"one of {array.dtype}" if array.ndim > 0 else type(value).__name__
        raise TypeError(f"{name} must be an array of real numbers, not {kind}")
    return array


def floats(name: str, value: ArrayLike) -> NDArray[np.floating[Any]]:
    """Floats or doubles whose strides all lead forwards, copied only if they are not that."""
    array = numbers(name, value)
    if array.size == 0:
        raise InputError(f"{name} is empty: its shape is {array.shape}")
    exact = np.float32 if np.can_cast(array.dtype, np.float32) else np.float64
    # A broadcast stays one, so that the library can refuse a size that no copy could have.
    distinct = array[(*(slice(None if stride else 1) for stride in array.strides), ...)]
    if min(array.strides, default=0) < 0:
        distinct = np.array(distinct, exact, order="C")
    return np.broadcast_to(np.require(distinct, exact, ["A"]), array.shape)


def doubles(name: str, value: ArrayLike) -> NDArray[np.float64]:
    # A model has a call for each table, and np.require would take most of its time.
    array = np.asarray(numbers(name, value), np.float64, order="C")
    return array if array.flags.aligned else array.copy()


def index_rows(name: str, value: ArrayLike) -> NDArray[np.int32]:
    """Rows of whole numbers. A flat list is one row."""
    array = np.atleast_2d(numbers(name, value))
    with np.errstate(invalid="ignore"):
        indices = np.require(array, np.int32, ["C", "A"])
    if array.ndim > 2 or not np.array_equal(indices, array):
        raise InputError(f"{name} must be rows of indices")
    return indices


def require_shape(name: str, array: NDArray[Any], shape: tuple[int, ...]) -> None:
    if array.shape != shape:
        raise InputError(f"{name} must have the shape {shape}, not {array.shape}")


def path_of(name: str, value: object, expected: str = "a path") -> Path:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, value, expected)
    return Path(value)
