"""What a fitted estimator answers for new rows."""

import os
import warnings
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import DTypeLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core, _table
from ._arrays import FORMS, Array, Model, in_place, samples
from ._labels import Labels
from ._results import ColumnWarning, Explanation, explanation_of

# What these methods call their representation is a score for each class.
TRANSFORM_TO_SCORES = {"wcsdlsr", "ridge", "dlsr", "trees", "linear"}


class Predictor(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    probability: bool | dict[str, float] = False
    costs: dict[Any, float] | None = None
    n_jobs: int | None = None

    classes_: Array
    n_features_in_: int
    feature_names_in_: Array

    _model: Model
    _labels: Labels
    _is_loaded: bool  # Then a table's columns may come in any order, and with others among them.

    def predict(self, X: Any) -> Array:
        """A label for each row: with probabilities the likeliest, and with costs the cheapest."""
        rows = self._samples(X)
        return self._labels.known[self._model.predict(rows, self._threads())]

    def decision_function(self, X: Any) -> Array:
        """A score for each row and each of `classes_`; for two classes, the second less the first.

        The highest is the answer. So with probabilities it is their logarithm, times any costs.
        """
        rows = self._samples(X)
        if self._model.has_probabilities():
            chances = self._model.predict_proba(rows, self._threads())
            chances *= self._model.costs() or 1
            scores = np.log(
                np.maximum(self._labels.arranged(chances, 0), np.finfo(chances.dtype).tiny)
            )
        else:
            scores = self._labels.scores(self._model.decision_function(rows, self._threads()))
        result: Array = scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores
        return result

    def _has_probabilities(self) -> bool:
        if self.__sklearn_is_fitted__():
            has_them = self._model.has_probabilities()
        else:
            has_them = bool(self.probability or self.costs or self._capabilities().probabilities)
        if not has_them:
            raise AttributeError("this needs a fit with probability=True")
        return True

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`, for each row."""
        rows = self._samples(X)
        return self._labels.arranged(self._model.predict_proba(rows, self._threads()), 0)

    @available_if(_has_probabilities)
    def predict_or_unknown(self, X: Any) -> Array:
        """A masked array of labels, masked for a stranger and below the model's threshold."""
        rows = self._samples(X)
        positions = self._model.predict_or_unknown(rows, self._threads())
        return np.ma.MaskedArray(self._labels.known[positions], positions < 0)

    def transform(self, X: Any) -> Array:
        """The learned representation of each row: its code, or a linear method's outputs."""
        return self._representation(self._samples(X))

    def explain(self, X: Any, *, top: int | None = None, label: Any = None) -> list[Explanation]:
        """For each row, each column's effect on the score of its answer, or on that of `label`.

        `top` keeps so many of the reasons that speak most for the class.
        """
        rows = self._samples(X)
        position = None if label is None else self._labels.position(label)
        found = self._model.explain(
            rows, self._threads(), 2**31 - 1 if top is None else top, position
        )
        labels = self._labels.known.tolist()
        return [explanation_of(one, labels[one.class_index]) for one in found]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _capabilities(self) -> _core.Capabilities:
        """Those of the method with its defaults."""
        return _core.DoubleModel(getattr(self, "_method", "wcsdlsr"), False).capabilities()

    def _adopt(self, model: Model, is_loaded: bool) -> None:
        self._model, self._labels, self._is_loaded = model, Labels(model), is_loaded
        self.classes_ = self._labels.classes

    def _dtype(self) -> DTypeLike:
        return np.float32 if isinstance(self._model, _core.FloatModel) else np.float64

    def _threads(self) -> int:
        if self.n_jobs is None:
            return 2**31 - 1
        return self.n_jobs if self.n_jobs >= 0 else max((os.cpu_count() or 1) + 1 + self.n_jobs, 1)

    def _representation(self, rows: Any) -> Array:
        outputs = self._model.transform(rows, self._threads())
        is_scores = self._model.fitted_method() in TRANSFORM_TO_SCORES
        return self._labels.scores(outputs) if is_scores else outputs

    def _needs_nothing(self, X: Any) -> bool:
        """scikit-learn's checks can take longer than a prediction, and would pass such an array."""
        return (
            type(X) is np.ndarray
            and hasattr(self, "_model")
            and not (self._model.schema() or hasattr(self, "feature_names_in_"))
            and X.dtype == self._dtype()
            and X.shape[1:] == (self.n_features_in_,)
            and len(X) > 0
        )

    def _samples(self, X: Any) -> Any:
        """X as the library takes it."""
        if self._needs_nothing(X):
            return in_place(X)
        check_is_fitted(self)
        schema, cells = self._model.schema(), _table.tabular(X)
        rows = (
            check_array(X, dtype=self._dtype(), estimator=self, **FORMS) if cells is None else cells
        )
        # One column needs no name, as when a list of sentences follows a Series of them.
        if not (self._is_loaded or rows.shape[1] == self.n_features_in_ == 1):
            validate_data(
                self, X if hasattr(X, "columns") else rows, reset=False, skip_check_array=True
            )

        if cells is None:
            is_dense = not scipy.sparse.issparse(rows)
            if schema is None or (
                schema.is_plain
                and rows.shape[1] == self._model.feature_count()
                and not (is_dense and np.isnan(rows).any())
            ):
                return samples(rows)
            cells = rows if is_dense else rows.toarray()
        table = _table.filled(cells)
        for text in schema.surprises(table) if schema else []:
            warnings.warn(text, ColumnWarning, stacklevel=3)
        return table
