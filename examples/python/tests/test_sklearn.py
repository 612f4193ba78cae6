"""scikit-learn's own checks, and its tools around our estimators."""

import inspect
import pickle

import discern
import numpy as np
import pytest
import sklearn
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

# The checks that a class cannot meet, with the reasons. docs/python.md lists them too.
AT_RANDOM = "It holds out and samples rows at random; repeating rows changes the draw."
CANNOT_MEET = {
    name: {
        f"check_sample_weight_equivalence_on_{form}_data": AT_RANDOM for form in ["dense", "sparse"]
    }
    for name in ["Auto", "BoostedTrees"]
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
        estimator_checks.check_classifiers_train,
        estimator_checks.check_classifiers_classes,
        estimator_checks.check_decision_proba_consistency,
        estimator_checks.check_estimators_pickle,
    ],
)
def test_checks_with_probabilities(check):
    check("WCSDLSR", discern.WCSDLSR(probability=True))


def test_routed_groups_reach_the_splitter_and_the_fit(clouds):
    X, y = clouds[0] + np.random.default_rng(1).normal(0, 4, (120, 10)), clouds[1]
    groups = np.arange(120) // 6
    with sklearn.config_context(enable_metadata_routing=True):
        done = cross_validate(
            discern.Ridge(),
            X,
            y,
            cv=GroupKFold(2),
            params={"groups": groups},
            return_estimator=True,
            return_indices=True,
        )
        assert (
            GridSearchCV(discern.SRC(), {}, cv=GroupKFold(2)).fit(X, y, groups=groups).best_score_
            > 0.4
        )
    rows = done["indices"]["train"][0]
    with_groups = discern.Ridge().fit(X[rows], y[rows], groups=groups[rows]).report_.chosen
    assert done["estimator"][0].report_.chosen == with_groups
    assert with_groups != discern.Ridge().fit(X[rows], y[rows]).report_.chosen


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
    assert [name.rstrip("_") for name in parameters][: len(options)] == [o.name for o in options]
    for option in options:
        assert option.help in " ".join(Method.__doc__.split())
    made = discern._recipe.unfitted_model(Method._method, Method().get_params(), np.float64)
    assert [option.value for option in made.options()] == [option.value for option in options]
    with pytest.raises(TypeError, match="no parameter colour"):
        Method(colour=1)


def test_presets_survive_clone_and_pickle(clouds):
    model = clone(discern.LCTL.paper()).fit(*clouds)
    assert (model.mu, model.normalize, model.n_iter_) == (0.05, False, 10)
    again = pickle.loads(pickle.dumps(model))
    assert again.report_ == model.report_
    np.testing.assert_array_equal(again.matrices_["T"], model.matrices_["T"])
