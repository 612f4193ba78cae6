"""Matrices in the forms that the library reads."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core

Array = NDArray[Any]
Model = _core.DoubleModel | _core.FloatModel

# For scikit-learn's check_array. The library checks the values itself, and says where a bad one is.
FORMS = {"accept_sparse": "csr", "ensure_all_finite": False}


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
