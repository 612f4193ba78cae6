"""The forms that a matrix, weights and groups may take."""

import tracemalloc

import discern
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.exceptions import ConvergenceWarning, NotFittedError


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("order", ["C", "F"])
def test_arrays_are_not_copied(dtype, order):
    X = np.asarray(np.random.default_rng(0).normal(size=(4000, 200)), dtype, order=order)
    X.flags.writeable = False
    y = (X[:, 0] > 0).astype(int)
    tracemalloc.start()
    scores = discern.Ridge().fit(X, y).decision_function(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4
    assert scores.dtype == dtype


def test_every_layout_gives_the_same_model(clouds):
    X, y = clouds
    expected = discern.Ridge(lambda_=1).fit(X, y).coef_
    packed = np.zeros(len(X), [("flag", "u1"), ("row", "f8", 10)])
    packed["row"] = X
    layouts = [
        np.asfortranarray(X),
        np.repeat(X, 2, axis=1)[:, ::2],
        X[::-1].copy()[::-1],
        X.astype(">f8"),
        packed["row"],
        X.tolist(),
        pd.DataFrame(X),
    ]
    for layout in layouts:
        np.testing.assert_allclose(
            discern.Ridge(lambda_=1).fit(layout, y).coef_, expected, atol=1e-10
        )


def test_sparse_matrices_give_the_dense_model(clouds):
    X, y = np.maximum(clouds[0], 0) / 10, clouds[1]
    dense = discern.Ridge(lambda_=1).fit(X, y)
    rows = scipy.sparse.csr_array(X)
    halves = (np.repeat(rows.data / 2, 2), np.repeat(rows.indices, 2), 2 * rows.indptr)
    for sparse in [rows, rows.tocsc(), rows.tocoo(), scipy.sparse.csr_matrix(halves, X.shape)]:
        np.testing.assert_allclose(dense.decision_function(sparse), dense.decision_function(X))
        model = discern.Ridge(lambda_=1).fit(sparse, y)
        np.testing.assert_allclose(model.decision_function(X), dense.decision_function(X), atol=0.02)
    rows.indices[0] = 10
    with pytest.raises(ValueError, match="row 0, column 10"):
        dense.predict(rows)


def test_groups_keep_near_copies_from_choosing_the_penalty():
    random = np.random.default_rng(0)
    y = np.arange(60) % 3
    X = random.normal(size=(3, 55))[y] + 4 * random.normal(size=(60, 55))
    copies, labels = np.tile(X, (4, 1)), np.tile(y, 4)
    near = copies + 1e-6 * random.normal(size=copies.shape)
    groups = [f"patient {i % 60}" for i in range(240)]
    exact = discern.Ridge().fit(copies, labels).report_.chosen["lambda"]
    grouped = discern.Ridge().fit(near, labels, groups=groups).report_.chosen["lambda"]
    assert grouped == pytest.approx(exact, rel=0.3)
    with pytest.raises(ValueError, match="239 group"):
        discern.Ridge().fit(near, labels, groups=groups[1:])


def test_errors_have_the_librarys_messages_and_keep_the_model(clouds):
    X, y = clouds
    model = discern.WCSDLSR()
    with pytest.raises(NotFittedError):
        model.predict(X)
    expected = model.fit(X, y).decision_function(X)
    spoiled = X[:, :4].copy()
    spoiled[5, 2] = np.nan
    with pytest.raises(ValueError, match="NaN at row 5, column 2"):
        model.fit(spoiled, y)
    with pytest.raises(ValueError, match="beta is -1; it must be a number of at least 0"):
        model.set_params(beta=-1).fit(X, y)
    np.testing.assert_array_equal(model.decision_function(X), expected)
    assert not hasattr(model, "predict_proba")
    assert not hasattr(discern.SRC().fit(X, y), "coef_")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Auto", "LCTL", "RectifiedLCTL", "WCSDLSR", "Ridge"])
def test_a_sound_fit_is_silent(clouds, name):
    assert getattr(discern, name)().fit(*clouds).score(*clouds) > 0.95


def test_a_poor_fit_warns(clouds):
    with pytest.warns(discern.DegenerateFitWarning) as given:
        discern.LCTL(lambda_=1e3, tolerance=0).fit(*clouds)
    assert "zero" in " ".join(str(warning.message) for warning in given)
    with pytest.warns(ConvergenceWarning, match="in 1 iterations"):
        discern.WCSDLSR(max_iterations=1, tolerance=1e-12).fit(*clouds)
