"""Categories and gaps. What is known of them lives in the model's metadata, under the keys that
the discern program uses, so that either reads a table as the other did."""

import sys
from typing import Any

import numpy as np

from ._arrays import Array, as_text

Metadata = dict[str, list[str]]
Levels = dict[int, list[str]]

LEVELS = "levels_"
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


def is_frame(X: object) -> bool:
    """pandas is optional: if X is a DataFrame, the caller has imported it."""
    return "pandas" in sys.modules and isinstance(X, sys.modules["pandas"].DataFrame)


def find_levels(frame: Any) -> Levels:
    """The levels of each column whose type is not a number's."""
    import pandas as pd

    levels = {}
    for j, (name, column) in enumerate(frame.items()):
        if column.dtype.kind in "mM":
            raise ValueError(f"column {name!r} holds times; turn them into numbers, or drop it")
        if column.dtype.kind not in "biufc" and pd.api.types.infer_dtype(column) not in NUMBERS:
            levels[j] = sorted({as_text(value) for value in column.dropna().unique()})
    return levels


def stored_levels(metadata: Metadata) -> Levels:
    columns = {key.removeprefix(LEVELS): key for key in metadata if key.startswith(LEVELS)}
    return {int(j): metadata[key] for j, key in columns.items() if j.isdecimal()}


def encode(X: Any, levels: Levels) -> Array:
    """Numbers for a table: NaN for a gap, and for a level its place in its list or past the end."""
    import pandas as pd

    frame = pd.DataFrame(X)
    if not levels and all(isinstance(t, np.dtype) and t.kind in "biufc" for t in frame.dtypes):
        return np.asarray(frame)
    numbers = np.empty(frame.shape, order="F")
    for j, (name, column) in enumerate(frame.items()):
        if j in levels:
            place = {level: i for i, level in enumerate(levels[j])}
            codes, values = pd.factorize(column)  # A gap has the code -1.
            places = [place.get(as_text(value), len(levels[j])) for value in values]
            numbers[:, j] = np.array([*places, np.nan])[codes]
            continue
        try:
            numbers[:, j] = column.to_numpy(dtype=float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise ValueError(f"column {name!r} must hold numbers: {error}") from error
    return numbers


def describe(X: Array, levels: Levels) -> Metadata:
    """The metadata of a training table. One that needs no steps keeps its means, for later gaps."""
    metadata = {f"{LEVELS}{j}": texts for j, texts in levels.items()}
    if np.isnan(X).any():
        metadata["has_gaps"] = ["yes"]
    if not metadata:
        with np.errstate(all="ignore"):  # The fit refuses an infinite value, and says where it is.
            means = X.mean(axis=0, dtype=float)
        metadata["feature_means"] = [repr(mean) for mean in means.tolist()]
    return metadata


def stored_means(metadata: Metadata) -> Array:
    return np.array(metadata.get("feature_means", []), dtype=float)


def fill_gaps(X: Array, means: Array) -> Array:
    if len(means) != X.shape[1] or not (gaps := np.isnan(X)).any():
        return X
    return np.where(gaps, means.astype(X.dtype), X)
