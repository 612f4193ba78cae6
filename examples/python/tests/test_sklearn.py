"""scikit-learn's own checks, and its tools around our estimators."""

import inspect
import pickle

import discern
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

# The checks that a class cannot meet, with the reasons. docs/python.md lists them too.
CANNOT_MEET = {
    "Auto": {
        "check_sample_weight_equivalence_on_dense_data": (
            "Auto and its kernel tune on rows drawn at random; repeating rows changes the draw."
        )
    }
}


@pytest.mark.filterwarnings("ignore")
def test_check_estimator(Method):
    excused = CANNOT_MEET.get(Method.__name__, {})
    results = estimator_checks.check_estimator(Method(), expected_failed_checks=excused, on_fail=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
    assert sum(r["status"] == "passed" for r in results) > 50


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_set_output_transform_pandas,
    ],
)
def test_checks_of_names(check):
    check("LCTL", discern.LCTL())


def test_searches_and_pipelines_in_parallel(clouds):
    pipeline = make_pipeline(StandardScaler(), discern.WCSDLSR(n_jobs=1))
    grid = {"wcsdlsr__lambda_": np.array([1e-2, 1.0]), "wcsdlsr__rule": ["argmax", "nearest"]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2, error_score="raise").fit(*clouds)
    assert search.best_score_ > 0.95
    scores = cross_val_score(discern.LCTL(probability=True), *clouds, scoring="neg_log_loss", cv=3)
    assert scores.min() > -0.2


@pytest.mark.parametrize("classes", [2, 3])
def test_ridge_is_scikit_learns(clouds, classes):
    X, y = clouds[0], clouds[1] % classes
    weights = np.linspace(0.5, 2, len(y))
    ours = discern.Ridge(lambda_=3.0, class_weight={0: 4}).fit(X, y, weights)
    theirs = RidgeClassifier(alpha=3.0, class_weight={0: 4}).fit(X, y, weights)
    # Its targets are -1 and 1 where ours are 0 and 1.
    factor = 1 if classes == 2 else 2
    np.testing.assert_allclose(factor * ours.coef_, np.atleast_2d(theirs.coef_), atol=1e-9)
    linear = np.squeeze(X @ ours.coef_.T + ours.intercept_)
    np.testing.assert_allclose(ours.decision_function(X), linear, atol=1e-9)


def test_parameters_are_the_librarys_options(Method):
    parameters = inspect.signature(Method).parameters
    options = discern._core.DoubleModel(Method._method, False).options()
    assert [name.rstrip("_") for name in parameters][:-2] == [name for name, *_ in options]
    for _, _, _, help_text in options:
        assert help_text in " ".join(Method.__doc__.split())
    assert Method()._unfitted_model(np.float64, {}).options() == options
    with pytest.raises(TypeError, match="no parameter colour"):
        Method(colour=1)


def test_presets_survive_clone_and_pickle(clouds):
    model = clone(discern.LCTL.paper()).fit(*clouds)
    assert (model.mu, model.normalize, model.n_iter_) == (0.05, False, 10)
    again = pickle.loads(pickle.dumps(model))
    assert again.report_ == model.report_
    np.testing.assert_array_equal(again.matrices_["T"], model.matrices_["T"])
