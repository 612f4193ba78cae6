"""Saving and loading."""

from pathlib import Path

import discern
import numpy as np
import pytest
from sklearn.base import clone

FROM_CPP = sorted((Path(__file__).parents[3] / "tests/model/version1").glob("*.model"))


@pytest.mark.filterwarnings("ignore")
def test_a_saved_model_gives_the_same_answers(Method, clouds, tmp_path):
    model = Method().fit(*clouds)
    model.save(tmp_path / "model")
    loaded = discern.load(tmp_path / "model")
    assert type(loaded) is Method
    assert loaded.get_params() == model.get_params()
    X = clouds[0]
    np.testing.assert_array_equal(loaded.decision_function(X), model.decision_function(X))
    assert discern.load(tmp_path / "model", np.float32).score(*clouds) == model.score(*clouds)


@pytest.mark.parametrize("path", FROM_CPP, ids=lambda path: path.stem)
def test_files_from_cpp_open(path):
    assert list(discern.load(path).predict([[5, 1, 0, 1], [0, 6, 1, 1]])) == ["red", "green"]


def test_bad_files_are_refused(clouds, tmp_path):
    (tmp_path / "short").write_bytes(FROM_CPP[0].read_bytes()[:-9])
    with pytest.raises(ValueError, match="cut short"):
        discern.load(tmp_path / "short")
    with pytest.raises(FileNotFoundError):
        discern.load(tmp_path / "absent")
    with pytest.raises(OSError, match="cannot write"):
        discern.Ridge().fit(*clouds).save(tmp_path / "absent" / "model")


@pytest.mark.parametrize(
    "model",
    [
        discern.WCSDLSR(feature_maps=["standard", ("rbf", {"landmarks": 40, "seed": 3})]),
        discern.LCTL(feature_maps=[("projection", {"dimensions": 5}), "unit"], seed=2),
        discern.Ridge(feature_maps="learned", probability={"threshold": 0.9, "folds": 3}),
        discern.Ridge(costs={"melon": 5}, roles={"count": "category"}),
        discern.Auto(),
    ],
    ids=["rbf", "projection", "threshold", "costs", "auto"],
)
def test_a_clone_of_a_loaded_model_fits_the_same_model(model, table, tmp_path):
    frame, y = table
    model.fit(frame, y).save(tmp_path / "model")
    again = clone(discern.load(tmp_path / "model")).fit(frame, y)
    np.testing.assert_allclose(again.decision_function(frame), model.decision_function(frame))
    if hasattr(model, "predict_proba"):
        assert again.predict_or_unknown(frame).tolist() == model.predict_or_unknown(frame).tolist()


def test_a_clone_keeps_the_steps_of_an_earlier_releases_file():
    def maps(name):
        return clone(discern.load(FROM_CPP[0].parents[1] / name)).feature_maps

    assert [kind for kind, _ in maps("version2/scaled_rbf.model")] == ["rbf"]
    assert maps("version2/table_calibrated.model") == ["standard"]
    assert maps("version2/auto_rbf.model") is None


def test_a_level_that_one_row_has_stays_out_of_the_file(table, tmp_path):
    frame, y = table
    frame = frame.assign(email=[f"user{i}@example.org" for i in range(300)])
    frame.loc[3, "colour"] = "colour@example.org"
    with pytest.warns(discern.ColumnWarning, match="'email' is no feature"):
        discern.Ridge().fit(frame, y).save(tmp_path / "model")
    assert b"@example" not in (tmp_path / "model").read_bytes()


def test_keep_samples_reaches_autos_kernel_and_its_file(tmp_path):
    X = np.random.default_rng(0).normal(size=(300, 4)) @ np.random.default_rng(1).normal(size=(4, 40))
    y = np.linalg.norm(X, axis=1) > np.median(np.linalg.norm(X, axis=1))
    scores = []
    for keep_samples in [False, True]:
        model = discern.Auto(keep_samples=keep_samples).fit(X, y)
        assert any("kernel" in trial.name and trial.chosen for trial in model.report_.trials)
        model.save(tmp_path / "model")
        assert discern.load(tmp_path / "model").keep_samples == keep_samples
        scores.append(model.decision_function(X))
    assert not np.allclose(*scores)
