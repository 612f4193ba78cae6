import discern
import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, orthogonal_mp

random = np.random.default_rng(0)
D = random.normal(size=(20, 30))
D /= np.linalg.norm(D, axis=0)
Y = random.normal(size=(20, 7))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_coders_match_scikit_learns(dtype):
    atoms, signals = D.astype(dtype), np.asfortranarray(Y, dtype)
    lasso = Lasso(0.3 / 20, fit_intercept=False, tol=1e-12, max_iter=100_000).fit(D, Y).coef_.T
    for codes, expected in [
        (discern.lasso_homotopy(atoms, signals, 0.3), lasso),
        (discern.lasso_ista(atoms, signals, 0.3), lasso),
        (discern.omp(atoms, signals, 4), orthogonal_mp(D, Y, n_nonzero_coefs=4)),
    ]:
        assert codes.dtype == dtype
        np.testing.assert_allclose(codes, expected, atol=1e-3)


def test_the_transform_update_has_no_gradient():
    X, Z = random.normal(size=(2, 5, 40))
    T = discern.transform_update(X, Z, 0.7)
    gradient = 2 * (T @ X - Z) @ X.T + 0.7 * (2 * T - np.linalg.inv(T).T)
    np.testing.assert_allclose(gradient, 0, atol=1e-9)


def test_bad_input_and_too_few_iterations_are_told():
    with pytest.raises(ValueError, match="D has 20 rows but Y has 7"):
        discern.omp(D, Y.T, 3)
    with pytest.warns(ConvergenceWarning):
        discern.lasso_ista(D, Y, 0.01, max_iterations=2)
