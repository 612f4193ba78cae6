"""Between NumPy's labels and the library's, which are text and may be in another order."""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ._arrays import Array, Model


def checked(y: ArrayLike | None) -> Array:
    """y as a vector of labels. Those of a nullable or object dtype keep their own type."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    labels: Array = column_or_1d(np.asarray(y), warn=True)
    if labels.dtype == object:
        if any(type(label).__name__ in ("NoneType", "NAType") or label != label for label in labels):
            raise ValueError("y has a missing label")
        if not any(isinstance(label, str) for label in labels):
            labels = np.array(labels.tolist())
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    return labels


def as_text(label: object) -> str:
    """A label as a data file has it, so that 3.0 is "3"."""
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    return str(label)


def describe(classes: Array, model: Model) -> dict[str, list[str]]:
    """The metadata from which `Labels` makes these classes again."""
    known = set(model.classes())
    return {
        "label_dtype": ["str" if classes.dtype.kind in "TU" else classes.dtype.name],
        "weightless_labels": [text for text in map(as_text, classes) if text not in known],
    }


def _from_texts(texts: list[str], dtype: str | None) -> Array:
    """A model from C++ or the program has no dtype, and gets the one that pandas would read."""
    if dtype == "bool" or (dtype is None and sorted(map(str.lower, texts)) == ["false", "true"]):
        return np.array([text.lower() == "true" for text in texts])
    if dtype is None:
        integers = all(re.fullmatch("0|-?[1-9][0-9]{0,17}", text) for text in texts)
        dtype = "int64" if integers else "object"
    return np.array(texts, dtype=object).astype(dtype)


class Labels:
    """A model's classes. One whose rows had no weight is among them, though the library lacks it."""

    def __init__(self, model: Model) -> None:
        self.texts, metadata = model.classes(), model.metadata
        dtype = metadata.get("label_dtype", [None])[0]
        labels = _from_texts(self.texts + metadata.get("weightless_labels", []), dtype)
        self.classes = np.sort(labels)
        self.known = labels[: len(self.texts)]  # In the library's order.
        self._places = np.searchsorted(self.classes, self.known)

    def position(self, label: Any) -> int:
        """The library's number for a label."""
        known = self.known.tolist()
        if label not in known:
            raise ValueError(f"the model has no class {label!r}")
        return int(known.index(label))

    def arranged(self, columns: Array, absent: Any) -> Array:
        """From a column for each of the library's classes to one for each of `classes`."""
        result = np.empty((len(columns), len(self.classes)), columns.dtype)
        if len(self.classes) > len(self.known):
            result[:] = absent
        result[:, self._places] = columns
        return result

    def scores(self, columns: Array, below: float = 1) -> Array:
        """The same for scores. A class that the library lacks is `below` their mean, so it loses."""
        lacks_some = len(self.classes) > len(self.known)
        return self.arranged(columns, columns.mean(1, keepdims=True) - below if lacks_some else 0)
