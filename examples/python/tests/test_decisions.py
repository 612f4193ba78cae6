"""Probabilities, costs, reasons and coefficients."""

import pickle

import discern
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score


@pytest.fixture
def rare():
    """The last class has one row in twelve, and overlaps the others."""
    random = np.random.default_rng(0)
    y = random.choice(["a", "b", "rare"], 900, p=[0.46, 0.46, 0.08])
    centres = {"a": [-1, 0], "b": [1, 0], "rare": [0, 1.5]}
    return np.array([centres[label] for label in y]) + random.normal(size=(900, 2)), y


@pytest.mark.parametrize("model", [discern.Ridge(probability=True), discern.LCTL(probability=True)])
def test_the_answer_is_the_likeliest_class_and_has_the_highest_score(rare, model):
    X, y = rare
    answers = model.fit(X, y).predict(X)
    assert "rare" in answers
    np.testing.assert_array_equal(model.classes_[model.predict_proba(X).argmax(axis=1)], answers)
    np.testing.assert_array_equal(model.classes_[model.decision_function(X).argmax(axis=1)], answers)


def test_balanced_is_the_dict_of_the_same_weights(rare):
    X, y = rare
    weights = (len(y) / 3 / pd.Series(y).value_counts()).to_dict()
    named, given = (
        discern.WCSDLSR(class_weight=each, probability=True).fit(X, y).predict_proba(X)
        for each in ["balanced", weights]
    )
    np.testing.assert_allclose(named, given, atol=0.01)


def test_costs_choose_the_cheapest_answer_and_can_be_moved(rare, tmp_path):
    X, y = rare
    model = discern.WCSDLSR(costs={"rare": 6}).fit(X, y)
    chances = model.predict_proba(X)
    cheapest = model.classes_[(chances * [1, 1, 6]).argmax(axis=1)]
    model.save(tmp_path / "model")
    for each in [model, discern.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))]:
        assert each.costs == {"rare": 6}
        np.testing.assert_array_equal(each.predict(X), cheapest)
        np.testing.assert_array_equal(
            each.classes_[each.decision_function(X).argmax(axis=1)], cheapest
        )
    likeliest = model.set_costs(None).predict(X)
    np.testing.assert_array_equal(likeliest, model.classes_[chances.argmax(axis=1)])
    assert sum(likeliest == "rare") < sum(cheapest == "rare")
    with pytest.raises(ValueError, match="no class 'rar'"):
        model.set_costs({"rar": 2})
    with pytest.raises(ValueError, match="above 0"):
        model.set_costs({"rare": -1})


def test_a_linear_models_reasons_add_up_and_name_the_cells(table):
    frame, y = table
    model = discern.WCSDLSR().fit(frame, y)
    explained = model.explain(frame)
    assert [one.label for one in explained] == list(model.predict(frame))
    totals = [one.base + sum(reason.effect for reason in one.reasons) for one in explained]
    np.testing.assert_allclose(totals, model.decision_function(frame).max(axis=1), atol=1e-9)
    for one in model.explain(frame[frame.colour == "red"], top=1):
        assert [reason[:2] for reason in one.reasons] == [("colour", "red")]
    for_melon = [one.score for one in model.explain(frame, label="melon")]
    np.testing.assert_allclose(for_melon, model.decision_function(frame)[:, 2], atol=1e-9)


def test_coefficients_by_level_are_the_model(table):
    frame, y = table
    model = discern.WCSDLSR().fit(frame, y == "cherry")
    weights = model.coef_by_name_
    assert max(weights, key=weights.get) == "colour=red"
    whole = frame.dropna()
    by_hand = [
        weights[f"colour={colour}"]
        + weights[f"shelf={shelf}"]
        + weights["size"] * size
        + weights["count"] * count
        for colour, size, shelf, count in whole.itertuples(index=False)
    ]
    np.testing.assert_allclose(by_hand + model.intercept_, model.decision_function(whole))
    assert {"colour=(missing)", "size=(missing)"} < set(weights)
    assert not hasattr(model, "coef_")
    assert discern.Ridge().fit(frame, y).coef_by_name_["size"].shape == (3,)


def test_weights_that_are_not_the_model_are_not_offered(clouds):
    for model in [discern.Ridge(rule="nearest"), discern.Ridge(feature_maps=["rbf"])]:
        for name in ["coef_", "intercept_", "coef_by_name_"]:
            assert not hasattr(model.fit(*clouds), name)


@pytest.mark.parametrize("Kind", [discern.Auto, discern.BoostedTrees])
def test_probabilities_and_an_estimate_come_with_no_parameter(rare, Kind, tmp_path):
    X, y = rare[0], rare[1] == "rare"
    assert hasattr(Kind(), "predict_proba")
    model = Kind().fit(X[:600], y[:600])
    chances = model.predict_proba(X[600:])
    np.testing.assert_array_equal(model.predict(X[600:]), chances[:, 1] > 0.5)
    np.testing.assert_array_equal(
        Kind(probability=True).fit(X[:600], y[:600]).predict_proba(X[600:]), chances
    )

    estimate = model.report_.held_out
    # Auto judges a kernel on as few folds as will do, and the estimate is of the rows that all saw.
    assert estimate.rows >= (250 if Kind is discern.Auto else 600)
    assert estimate.largest_class_share == pytest.approx(1 - y[:600].mean(), abs=1 / estimate.rows)
    low, high = estimate.roc_auc_interval
    assert 0.5 < low < roc_auc_score(y[600:], chances[:, 1]) < high
    assert estimate.log_loss == pytest.approx(log_loss(y[600:], chances), abs=0.08)
    model.save(tmp_path / "model")
    assert discern.load(tmp_path / "model").report_.held_out == estimate
    assert discern.Ridge().fit(*rare).report_.held_out is None


def test_autos_trials_have_their_losses_and_weights(rare):
    trials = discern.Auto().fit(*rare).report_.trials
    for each in [trials, pickle.loads(pickle.dumps(trials))]:
        assert sum(trial.weight for trial in each) == pytest.approx(1)
        assert all(trial.chosen == (trial.weight > 0) and 0 < trial.log_loss < 1.1 for trial in each)


def test_the_trees_reasons_add_up(table):
    frame, y = table
    model = discern.BoostedTrees().fit(frame, y)
    explained = model.explain(frame[frame.colour == "red"], label="cherry")
    assert {one.reasons[0][:2] for one in explained} == {("colour", "red")}
    typical = [one.score - sum(reason.effect for reason in one.reasons) for one in explained]
    np.testing.assert_allclose(typical, explained[0].base, atol=1e-4)
