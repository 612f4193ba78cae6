"""DataFrames and arrays of objects."""

import datetime
import decimal

import discern
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

pytestmark = pytest.mark.filterwarnings("error::discern.ColumnWarning")


def scores(X, y, **parameters):
    return discern.Ridge(lambda_=1, **parameters).fit(X, y).decision_function(X)


def with_none(column):
    return [None if pd.isna(cell) else cell for cell in column]


@pytest.mark.parametrize("Kind", [discern.Auto, discern.WCSDLSR])
def test_a_frame_with_categories_and_gaps(table, Kind):
    frame, y = table
    model = Kind().fit(frame[:200], y[:200])
    assert model.score(frame[200:], y[200:]) > 0.88
    assert list(model.feature_names_in_) == list(frame)
    assert set(np.argsort(model.feature_importances_)[2:]) == {0, 1}

    # Levels go by their names, whatever types and other levels a later frame has.
    later = frame[frame.colour == "red"].astype({"colour": "category", "shelf": float})
    np.testing.assert_array_equal(model.predict(later), model.predict(frame)[later.index])
    with pytest.raises(ValueError, match='"size" has "large"'):
        model.predict(frame.assign(size="large"))
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[frame.columns[::-1]])


def test_every_kind_of_table_gives_the_same_model(table):
    frame, y = table
    expected = scores(frame, y)
    cells = {name: with_none(column) for name, column in frame.items()}
    cells["shelf"] = [str(shelf) for shelf in cells["shelf"]]
    polars = pl.DataFrame(cells, schema_overrides={"shelf": pl.Categorical})
    for each in [
        frame.astype({"colour": "string", "size": "Float64", "count": float}),
        frame.astype({"colour": "category", "size": object, "count": object}),
        frame.assign(size=[decimal.Decimal(size) for size in frame["size"]]),
        frame.assign(size=frame["size"].astype(pd.SparseDtype(float))),
        polars,
        polars.cast({"colour": pl.Enum(["red", "grün", "blue, dark"]), "count": pl.UInt8}),
    ]:
        np.testing.assert_allclose(scores(each, y), expected, atol=1e-9)

    objects = frame.to_numpy()
    for each in [objects, objects.tolist(), objects.astype(str), np.char.encode(objects.astype(str))]:
        np.testing.assert_allclose(scores(each, y, roles={2: "category"}), expected, atol=1e-9)


def test_booleans_durations_and_intervals(clouds):
    X, y = clouds
    flag, wait = X[:, 0] > 0, (1000 * X[:, 1]).round()
    bins = pd.cut(X[:, 2], 3)
    expected = scores(pd.DataFrame({"flag": 1.0 * flag, "wait": wait, "bin": bins.astype(str)}), y)
    spans = [datetime.timedelta(seconds=seconds) for seconds in wait]
    for each in [
        pd.DataFrame({"flag": flag, "wait": spans, "bin": bins}),
        pd.DataFrame({"flag": pd.array(flag), "wait": pd.Series(spans, dtype=object), "bin": bins}),
        pl.DataFrame({"flag": flag, "wait": spans, "bin": bins.astype(str).tolist()}),
    ]:
        np.testing.assert_allclose(scores(each, y), expected, atol=1e-9)


def test_a_frame_of_float32_is_fitted_in_float32(clouds):
    X, y = clouds[0].astype(np.float32), clouds[1]
    for each in [pd.DataFrame(X), pd.DataFrame(X, dtype="Float32"), pl.DataFrame(X)]:
        assert scores(each, y).dtype == np.float32


def test_a_sparse_frame_is_a_sparse_matrix(clouds):
    X, y = scipy.sparse.csr_matrix(np.maximum(clouds[0], 0)), clouds[1]
    frame = pd.DataFrame.sparse.from_spmatrix(X, columns=list("abcdefghij"))
    for each in [frame, frame.fillna(0)]:
        np.testing.assert_allclose(scores(each, y), scores(X, y))
    assert list(discern.Ridge().fit(frame, y).feature_names_in_) == list(frame)


def test_numbers_that_are_held_as_text_are_numbers(table):
    frame, y = table
    text = frame.assign(size=["?" if np.isnan(size) else f" {size!r}" for size in frame["size"]])
    np.testing.assert_allclose(scores(text, y), scores(frame, y), atol=1e-9)


def test_codes_too_long_for_a_float_stay_apart():
    y = np.arange(60) % 3
    frame = pd.DataFrame({"card": 2**60 + y})
    forms = [frame, frame.astype("Int64"), frame.astype("category"), frame.astype(str)]
    forms.append(pl.DataFrame({"card": 2**60 + y}))
    for each in forms:
        model = discern.BoostedTrees(roles={"card": "category"}).fit(each, y)
        assert [model.score(other, y) for other in forms] == [1] * 5


def test_other_spellings_are_the_same_level(table):
    frame, y = table
    model = discern.Ridge().fit(frame, y)
    spelled = frame.assign(
        colour=" " + frame.colour.str.upper(), shelf=[f"00{shelf}.0" for shelf in frame.shelf]
    )
    np.testing.assert_array_equal(model.decision_function(spelled), model.decision_function(frame))


def test_new_levels_and_unexpected_gaps_are_named(table):
    frame, y = table
    model = discern.WCSDLSR().fit(frame, y)
    with pytest.warns(discern.ColumnWarning, match='"colour" has 1 cell .* "mauve"'):
        assert list(model.predict(frame[1:2].assign(colour="mauve", size=2.0))) == ["melon"]
    with pytest.warns(discern.ColumnWarning, match='"shelf" has 300 gaps'):
        model.predict(frame.assign(shelf=None))


def test_a_gap_that_training_never_had_gets_the_median(clouds):
    frame = pd.DataFrame(clouds[0][:119], columns=list("abcdefghij"))
    model = discern.Ridge().fit(frame, clouds[1][:119])
    filled = model.decision_function(frame.assign(c=frame.c.median()))
    with pytest.warns(discern.ColumnWarning, match='"c" has 119 gaps'):
        np.testing.assert_allclose(model.decision_function(frame.assign(c=np.nan)), filled)


def test_ids_are_left_out_with_a_warning_unless_a_role_is_given(clouds):
    X, y = clouds
    frame = pd.DataFrame(X, columns=list("abcdefghij"))
    frame.insert(3, "id", range(120))
    with pytest.warns(discern.ColumnWarning, match="'id' is no feature"):
        model = discern.Ridge(lambda_=1).fit(frame, y)
    assert model.n_features_in_ == 11 and model.feature_importances_[3] == 0
    np.testing.assert_allclose(frame @ model.coef_.T + model.intercept_, scores(X, y), atol=1e-9)
    with pytest.warns(UserWarning, match="valid feature names"):
        np.testing.assert_allclose(model.decision_function(frame.to_numpy()), scores(X, y), atol=1e-9)
    np.testing.assert_allclose(scores(frame, y, roles={"id": "left_out"}), scores(X, y), atol=1e-9)
    assert discern.Ridge(roles={"id": "number"}).fit(frame, y).feature_importances_[3] > 0


def test_bad_tables_are_refused(table):
    frame, y = table
    with pytest.raises(ValueError, match="roles has the column 'color'"):
        scores(frame, y, roles={"color": "category"})
    with pytest.raises(ValueError, match="no role 'text'; there are number, category"):
        scores(frame, y, roles={"colour": "text"})
    with pytest.raises(TypeError, match="'size'.* not list"):
        scores(frame.assign(size=[[1]] * 300), y)
    with pytest.raises(ValueError, match='"size" has "inf"'):
        scores(frame.assign(size=np.where(y == "melon", np.inf, frame["size"])), y)
    with pytest.raises(ValueError, match="300 rows but y has 299"):
        scores(frame, y[1:])
