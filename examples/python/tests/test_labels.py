"""Labels of any type and order, and classes without weight."""

import discern
import numpy as np
import pandas as pd
import polars as pl
import pytest


@pytest.mark.parametrize(
    "names",
    [["9", "10", "-1"], ["é", "a b", ""], [7, -2, 10**12], [2.0, 10.0, -1.0], [True, False, True]],
)
def test_any_labels_come_back_as_they_were(clouds, names, tmp_path):
    X, y = clouds[0], np.array(names)[clouds[1]]
    calibrated = discern.Ridge(probability=True).fit(X, y)
    assert np.mean(calibrated.classes_[calibrated.predict_proba(X).argmax(axis=1)] == y) > 0.95
    model = discern.Ridge().fit(X, y)
    model.save(tmp_path / "model")
    for each in [model, discern.load(tmp_path / "model")]:
        np.testing.assert_array_equal(each.classes_, np.unique(y), strict=True)
        assert each.score(X, y) > 0.95
        linear = np.squeeze(X @ each.coef_.T + each.intercept_)
        np.testing.assert_allclose(each.decision_function(X), linear, atol=1e-9)


def test_booleans_of_every_kind_stay_booleans(clouds):
    X, y = clouds[0], clouds[1] == 0
    kinds = [pd.Series(y, dtype=dtype) for dtype in ["boolean", object, "category"]]
    for labels in [*kinds, pl.Series(y), y.tolist()]:
        np.testing.assert_array_equal(discern.Ridge().fit(X, labels).predict(X), y, strict=True)


@pytest.mark.parametrize("dtype", ["boolean", "string", object, "category", "Int64"])
def test_a_missing_label_is_refused(clouds, dtype):
    y = pd.Series(clouds[1] == 0).astype(dtype)
    y[5] = None
    with pytest.raises(ValueError, match="y (has a missing label|contains NaN)"):
        discern.Ridge().fit(clouds[0], y)


@pytest.mark.parametrize("name", ["Ridge", "WCSDLSR", "DLSR"])
def test_a_linear_methods_outputs_are_in_the_order_of_the_classes(name):
    y = np.arange(5, 15).astype(str).repeat(4)
    X = np.eye(10).repeat(4, axis=0) + np.random.default_rng(0).normal(0, 0.05, (40, 10))
    model = getattr(discern, name)().fit(X, y)
    np.testing.assert_allclose(model.transform(X), model.decision_function(X))
    assert list(model.classes_[model.transform(X).argmax(axis=1)]) == list(y)


@pytest.mark.parametrize("probability", [False, True])
def test_a_class_of_zero_weight_stays_and_is_never_answered(clouds, probability, tmp_path):
    X, y = clouds
    model = discern.WCSDLSR(probability=probability, class_weight={1: 0}).fit(X, y)
    model.save(tmp_path / "model")
    without = discern.WCSDLSR(probability=probability).fit(X[y != 1], y[y != 1])
    for each in [model, discern.load(tmp_path / "model")]:
        assert list(each.classes_) == [0, 1, 2]
        scores = each.decision_function(X)
        assert np.isfinite(scores).all()
        assert list(each.predict(X)) == list(scores.argmax(axis=1)) == list(without.predict(X))
        np.testing.assert_allclose(X @ each.coef_.T + each.intercept_, each.transform(X), atol=1e-9)
        if probability:
            assert not each.predict_proba(X)[:, 1].any()
