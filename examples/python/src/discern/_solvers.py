"""The solvers as plain functions. As in their papers, an atom, a signal or a code is a column.

They work in float32 if both arrays are float32, and otherwise in float64. Bad input is a ValueError.
"""

import warnings

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array

from ._arrays import Array, in_place, library


def _matrices(*given: ArrayLike) -> list[Array]:
    arrays = [check_array(a, dtype=[np.float64, np.float32], ensure_all_finite=False) for a in given]
    return [in_place(a.astype(np.result_type(*arrays), copy=False)) for a in arrays]


def lasso_homotopy(D: ArrayLike, Y: ArrayLike, lambda_: float) -> Array:
    """Minimises 1/2 |y - Dx|^2 + lambda_ |x|_1 exactly, for each column y of Y.

    D is features x atoms, Y features x signals, and the result atoms x signals. It takes about one
    step for each non-zero, so it suits sparse codes.
    """
    atoms, signals = _matrices(D, Y)
    return library(atoms.dtype).lasso_homotopy(atoms, signals, lambda_)


def lasso_ista(
    D: ArrayLike,
    Y: ArrayLike,
    lambda_: float,
    *,
    max_iterations: int | None = None,
    tolerance: float | None = None,
) -> Array:
    """The lasso of `lasso_homotopy` by accelerated soft thresholding, which suits dense codes.

    `tolerance` is on the optimality conditions. None is the library's default. Gives a
    ConvergenceWarning if the iterations run out.
    """
    atoms, signals = _matrices(D, Y)
    codes, converged = library(atoms.dtype).lasso_ista(
        atoms, signals, lambda_, max_iterations, tolerance
    )
    if not converged:
        warnings.warn("lasso_ista ran out of iterations", ConvergenceWarning, stacklevel=2)
    return codes


def omp(D: ArrayLike, Y: ArrayLike, sparsity: int) -> Array:
    """Orthogonal matching pursuit: codes with at most `sparsity` non-zeros, as atoms x signals."""
    atoms, signals = _matrices(D, Y)
    return library(atoms.dtype).omp(atoms, signals, sparsity)


def transform_update(X: ArrayLike, Z: ArrayLike, mu: float) -> Array:
    """LCTL's closed-form step for T in |TX - Z|^2 + mu (|T|^2 - log det T).

    X is features x samples, Z atoms x samples, and the result atoms x features.
    """
    samples, codes = _matrices(X, Z)
    return library(samples.dtype).transform_update(samples, codes, mu)
