"""Matrices and labels in the forms that the library reads."""

import re
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core

Array = NDArray[Any]
Model = _core.DoubleModel | _core.FloatModel


def library(dtype: DTypeLike) -> type[Model]:
    """The compiled classifier and solvers that work in float32, or else in float64."""
    return _core.FloatModel if np.dtype(dtype) == np.float32 else _core.DoubleModel


def in_place(X: Array) -> Array:
    """X itself, in either order, unless its strides or alignment are past the library's reach."""
    usable = X.flags.aligned and all(stride >= 0 for stride in X.strides)
    return X if usable else np.array(X, order="C")


def samples(X: Any) -> Any:
    """A dense array, or the width and the arrays of a CSR matrix. Neither is copied needlessly."""
    if isinstance(X, np.ndarray):
        return in_place(X)
    if max(X.nnz, *X.shape) > np.iinfo(np.intc).max:
        raise ValueError(f"X is {X.shape} with {X.nnz} entries; the limit of each is 2**31 - 1")
    starts, columns = (np.ascontiguousarray(a, np.intc) for a in (X.indptr, X.indices))
    return X.shape[1], starts, columns, np.ascontiguousarray(X.data)


def as_text(value: object) -> str:
    """A label or a level as a data file has it. A column with gaps holds 3 as 3.0, which is "3"."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def labels_from(texts: list[str], dtype: str | None) -> Array:
    """Undoes `as_text`. A model from C++ has no dtype, and gets integers if all its labels are."""
    if dtype is None:
        integers = all(re.fullmatch("0|-?[1-9][0-9]{0,17}", text) for text in texts)
        dtype = "int64" if integers else "object"
    if dtype == "bool":
        return np.array([text == "True" for text in texts])
    return np.array(texts).astype(dtype)
