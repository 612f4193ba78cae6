"""Uses the package as the manual of the release with model format 2 shows it."""

import pickle
from pathlib import Path

import discern
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

STORED = Path(__file__).parents[1] / "model"
y = np.arange(60) % 3
X = 4 * np.eye(3)[y][:, [0, 1, 2] * 2] + np.sin(np.outer(np.arange(60), np.arange(1, 7)) + 1) / 2

PARAMETERS = {
    "LCTL": (
        "alpha atoms_per_class class_weight coder eta1 eta2 lambda_ max_iterations mu "
        "normalize penalty seed start tolerance"
    ),
    "WCSDLSR": "alpha beta class_weight intercept lambda_ max_iterations penalty solver tolerance",
    "Ridge": "class_weight intercept lambda_ max_iterations penalty tolerance",
    "DLSR": "class_weight lambda_ max_iterations penalty tolerance",
    "DTL": (
        "atoms_per_class beta class_weight coder eta lambda_ max_iterations mu penalty seed tolerance"
    ),
    "SRC": "atoms_per_class coder lambda_ max_iterations seed sparsity tolerance",
    "LLC": "atoms_per_class neighbours seed",
    "KSVD": "atoms_per_class max_iterations seed sparsity tolerance",
    "DKSVD": "atoms_per_class beta max_iterations seed sparsity tolerance",
    "LCKSVD1": "alpha atoms_per_class max_iterations seed sparsity tolerance",
    "LCKSVD2": "alpha atoms_per_class beta max_iterations seed sparsity tolerance",
    "RectifiedLCTL": (
        "atoms_per_class class_weight eta exact max_iterations mu penalty seed tolerance"
    ),
    "Auto": "class_weight family seed",
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", PARAMETERS)
def test_each_class_has_its_parameters_and_calls(name, tmp_path):
    Method = getattr(discern, name)
    assert {*PARAMETERS[name].split(), "rule", "probability", "n_jobs"} <= set(Method().get_params())
    model = clone(Method(n_jobs=1)).fit(X, y, groups=np.arange(60) // 6)
    model.save(tmp_path / "model")
    for each in [model, pickle.loads(pickle.dumps(model)), discern.load(tmp_path / "model")]:
        assert isinstance(each, Method)
        assert list(each.classes_) == [0, 1, 2] and each.n_features_in_ == 6
        assert list(each.predict(X)) == list(each.decision_function(X).argmax(axis=1)) == list(y)
        assert len(each.transform(X)) == 60
        assert each.n_iter_ == len(each.report_.objective)
    assert discern.load(tmp_path / "model", dtype=np.float32).decision_function(X).dtype == np.float32


def test_what_a_model_has_learned():
    model = discern.LCTL(lambda_=0.01, mu="auto", class_weight="balanced").fit(X, y)
    np.testing.assert_allclose(X @ model.coef_.T + model.intercept_, model.decision_function(X))
    assert model.matrices_["W"].shape[1] == model.matrices_["T"].shape[0]
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert model.report_.chosen["mu"] > 0 and model.report_.warnings == []
    assert isinstance(model.report_.notes, list)
    assert discern.KSVD(tolerance=0).fit(X, y).matrices_["dictionary"].shape[0] == 6
    assert discern.Ridge().fit(X, y == 0).decision_function(X).shape == (60,)
    assert (discern.LCTL.paper().mu, discern.WCSDLSR.paper().solver) == (0.05, "alm")
    trials = discern.Auto().fit(X, y).report_.trials
    assert any(chosen and name and accuracy > 0.9 for name, accuracy, chosen in trials)


def test_weights():
    by_class = discern.Ridge(lambda_=1, class_weight={0: 3}).fit(X, y)
    by_row = discern.Ridge(lambda_=1).fit(X, y, sample_weight=np.where(y == 0, 3, 1))
    np.testing.assert_allclose(by_class.coef_, by_row.coef_)


def test_probabilities_and_strangers():
    for Method in [discern.WCSDLSR, discern.Auto]:
        probabilities = Method(probability=True).fit(X, y).predict_proba(X)
        np.testing.assert_allclose(probabilities.sum(axis=1), 1)
        assert list(probabilities.argmax(axis=1)) == list(y)
    gated = discern.load(STORED / "version2/strangers.model")
    assert gated.predict_or_unknown([[0, 6, 1, 1], [4, 3, 0, 1]]).tolist() == ["green", None]


def test_scikit_learns_tools():
    pipeline = make_pipeline(StandardScaler(), discern.Ridge())
    assert GridSearchCV(pipeline, {"ridge__lambda_": [1.0, "auto"]}).fit(X, y).best_score_ == 1
    assert cross_val_score(discern.Auto(), X, y, cv=2).mean() == 1


def test_the_forms_of_data():
    for form in [X.astype(np.float32), scipy.sparse.csr_array(X), scipy.sparse.coo_matrix(X)]:
        assert discern.WCSDLSR().fit(form, y).score(form, y) == 1
    for labels in [y == 0, 2.0 * y, np.array(["ash", "elm", "oak"])[y]]:
        np.testing.assert_array_equal(discern.Ridge().fit(X, labels).predict(X), labels, strict=True)
    gaps = np.where(np.eye(60, 6), np.nan, X)
    assert discern.Auto().fit(gaps, y).score(X, y) == 1
    with pytest.raises(ValueError):
        discern.Ridge().fit(gaps, y)

    frame = pd.DataFrame({"soil": np.array(["clay", "sand", "peat"])[y], "height": gaps[:, 0]})
    model = discern.Ridge().fit(frame, y)
    assert list(model.feature_names_in_) == ["soil", "height"]
    assert model.score(frame.astype({"soil": "category"}), y) == 1


def test_errors_and_warnings():
    with pytest.raises(NotFittedError):
        discern.Ridge().predict(X)
    with pytest.raises(ValueError):
        discern.WCSDLSR(beta=-1).fit(X, y)
    with pytest.warns(discern.DegenerateFitWarning):
        discern.LCTL(lambda_=1e3, tolerance=0).fit(X, y)
    with pytest.warns(ConvergenceWarning):
        discern.WCSDLSR(max_iterations=1, tolerance=1e-12).fit(X, y)


def test_solvers():
    D, Y = np.eye(6), X.T
    shrunk = np.sign(Y) * np.maximum(abs(Y) - 0.1, 0)
    np.testing.assert_allclose(discern.lasso_homotopy(D, Y, lambda_=0.1), shrunk, atol=1e-9)
    np.testing.assert_allclose(discern.lasso_ista(D, Y, lambda_=0.1), shrunk, atol=1e-3)
    np.testing.assert_allclose(discern.omp(D, Y, sparsity=2), np.where(Y > 2, Y, 0))
    np.testing.assert_allclose(discern.transform_update(X=Y, Z=Y, mu=1e-9), D, atol=1e-6)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("path", sorted(STORED.glob("version2/*.csv")), ids=lambda path: path.stem)
def test_stored_files_answer_what_they_did(path):
    known = pd.read_csv(path, dtype={"rows": str})
    model = discern.load(path.with_suffix(".model"))
    inputs = known.iloc[:, : known.columns.get_loc("answer")]
    inputs = inputs[list(getattr(model, "feature_names_in_", inputs))]
    assert list(model.predict(inputs)) == list(known["answer"])
    scores = known[[f"score:{label}" for label in model.classes_]].to_numpy()
    scores = scores[:, 1] - scores[:, 0] if len(model.classes_) == 2 else scores
    if hasattr(model, "predict_proba"):
        probabilities = known[[f"probability:{label}" for label in model.classes_]]
        np.testing.assert_allclose(model.predict_proba(inputs), probabilities, atol=2e-6)
    else:
        np.testing.assert_allclose(model.decision_function(inputs), scores, atol=1e-6)
