"""Columns of sentences, and of dates and times."""

import datetime

import discern
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone

pytestmark = pytest.mark.filterwarnings("error::discern.ColumnWarning")


@pytest.fixture
def tickets():
    random = np.random.default_rng(0)
    usual = "please my the today again help with about our still need this is not very".split()
    telling = {
        "money": ["refund", "invoice"],
        "access": ["password", "login"],
        "post": ["colis", "délai"],
    }
    y = random.choice(list(telling), 240)
    words = [[*random.choice(usual, 6), random.choice(telling[label])] for label in y]
    return [" ".join(random.permutation(each)) for each in words], y


@pytest.fixture
def visits():
    """The label is whether the day is in a weekend."""
    days = np.random.default_rng(0).permutation(700)[:400]
    when = pd.Series(pd.Timestamp(2022, 1, 1) + pd.to_timedelta(days, "D"), name="when")
    return when, (when.dt.weekday >= 5).to_numpy()


@pytest.mark.parametrize("Kind", [discern.WCSDLSR, discern.Auto])
def test_sentences_are_classified_by_their_words(tickets, Kind, tmp_path):
    texts, y = tickets
    model = Kind().fit(texts[:180], y[:180])
    assert model.score(texts[180:], y[180:]) > 0.95
    model.save(tmp_path / "model")
    assert list(discern.load(tmp_path / "model").predict(["I forgot my PASSWORD!"])) == ["access"]


@pytest.mark.filterwarnings("error")
def test_every_form_of_a_column_of_text_gives_the_same_model(tickets):
    texts, y = tickets
    expected = discern.WCSDLSR().fit(texts, y).decision_function(texts)
    frame = pd.DataFrame({"body": texts})
    for each in [
        np.array(texts),
        frame,
        frame["body"],
        pl.Series("body", texts),
        pl.DataFrame({"body": texts}),
    ]:
        model = discern.WCSDLSR().fit(each, y)
        np.testing.assert_allclose(model.decision_function(each), expected)
        np.testing.assert_allclose(model.decision_function(texts), expected)


def test_reasons_name_the_words_of_a_text_beside_other_columns(tickets):
    texts, y = tickets
    frame = pd.DataFrame({"age": np.random.default_rng(1).normal(size=240), "body": texts})
    model = discern.WCSDLSR().fit(frame, y)
    assert model.feature_importances_[1] > 0.9
    (explained,) = model.explain(pd.DataFrame({"age": [0.0], "body": ["please help with my refund"]}))
    reason = explained.reasons[0]
    assert (explained.label, reason.column, reason.parts[0][0]) == ("money", "body", "refund")
    assert len(model.get_feature_names_out()) == model.transform(frame).shape[1]


def test_every_type_of_date_is_a_time(visits):
    when, y = visits
    model = discern.WCSDLSR().fit(when[:300], y[:300])
    expected = model.decision_function(when)
    assert model.score(when[300:], y[300:]) == 1
    weights = model.coef_by_name_
    assert sorted(weights, key=weights.get)[-1].endswith(("Saturday", "Sunday"))
    for each in [
        when.astype("datetime64[ns]"),
        when.dt.date,
        when.dt.strftime("%Y-%m-%d"),
        when.dt.tz_localize("UTC"),
        when.dt.to_period("D").to_frame(),
        when.astype(object),
        when.to_numpy().astype("datetime64[D]"),
        when.dt.date.tolist(),
        pl.DataFrame({"when": when.dt.date.tolist()}),
        pl.DataFrame({"when": when.to_numpy().astype("datetime64[us]")}),
    ]:
        np.testing.assert_allclose(model.decision_function(each), expected)
        fitted = discern.WCSDLSR().fit(each[:300], y[:300])
        np.testing.assert_allclose(fitted.decision_function(when), expected)


def test_the_order_of_doubtful_dates_is_asked_for_and_saved(visits, tmp_path):
    when, y = (each[visits[0].dt.day <= 12] for each in visits)
    written = when.dt.strftime("%m/%d/%Y").to_frame()
    with pytest.raises(ValueError, match=r'column "when".*"time:mdy"'):
        discern.BoostedTrees().fit(written, y)
    discern.BoostedTrees(roles={"when": "time:mdy"}).fit(written, y).save(tmp_path / "model")
    loaded = discern.load(tmp_path / "model")
    assert loaded.score(when, y) == clone(loaded).fit(written, y).score(when, y) == 1


def test_the_hour_is_that_on_the_local_clock(visits):
    hours = np.random.default_rng(1).integers(4, 24, 400)
    when, y = visits[0] + pd.to_timedelta(hours, "h"), hours >= 18
    clock = [datetime.time(hour, 30) for hour in hours]
    for each in [when.dt.tz_localize("Europe/Paris"), pd.Series(clock), pl.DataFrame({"at": clock})]:
        assert discern.BoostedTrees().fit(each[:300], y[:300]).score(each[300:], y[300:]) == 1


def test_a_missing_time_is_a_gap(visits):
    when, y = visits
    when = when.mask(y)
    for each in [when, when.dt.date, when.dt.tz_localize("UTC")]:
        model = discern.Ridge().fit(each, y)
        assert model.score(each, y) == 1
        assert model.explain(each)[y.argmax()].reasons[0].value == "(missing)"


def test_times_and_numbers_do_not_stand_for_each_other(visits):
    when, y = visits
    numbers = when.dt.weekday.rename("when")
    with pytest.raises(ValueError, match='column "when"'):
        discern.Ridge().fit(numbers.to_frame(), y).predict(when.to_frame())
    with pytest.raises(ValueError, match='column "when"'):
        discern.Ridge().fit(when.to_frame(), y).predict(numbers.to_frame())
