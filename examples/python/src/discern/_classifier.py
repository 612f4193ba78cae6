"""Fitting: the scikit-learn estimator around the library's AnyClassifier."""

import os
import warnings
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, compute_sample_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core, _labels, _options, _recipe, _table
from ._arrays import FORMS, Array, Model, samples
from ._learned import Learned
from ._results import ColumnWarning, DegenerateFitWarning

Self = TypeVar("Self", bound="Classifier")


class Classifier(ClassifierMixin, Learned):
    """What all of discern's classifiers share.

    X has one sample a row. It is an array or a SciPy sparse matrix of numbers, or a table: a
    DataFrame of pandas or polars, an array of objects or a list of sentences, with any categories,
    text, times and gaps. A fit on float32 works in float32, and any other in float64. Bad data or
    parameters raise ValueError, and a call that needs a model raises NotFittedError before `fit`.
    """

    _method: ClassVar[str]
    roles: dict[Any, str] | None = None

    # Under metadata routing, the groups that a splitter gets reach the fit's own validation too.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    @classmethod
    def paper(cls: type[Self]) -> Self:
        """An estimator with the published settings of LCTL or WCSDLSR; others have their defaults."""
        listed = _options.parameters(_core.DoubleModel(cls._method, True).options())
        return cls(**{parameter.name: parameter.value for parameter in listed})

    def fit(self: Self, X: Any, y: ArrayLike, *, groups: ArrayLike | None = None) -> Self:
        """Learns from the rows of X and their labels y. Ctrl-C stops it after an iteration.

        Rows with the same entry in `groups` are related, and every validation inside the fit
        leaves them out together.
        """
        self._fit(X, y, None, groups)
        return self

    def set_costs(self: Self, costs: dict[Any, float] | None) -> Self:
        """Replaces the `costs` of a fitted model that has probabilities, with no new fit."""
        check_is_fitted(self)
        if not self._model.has_probabilities():
            raise ValueError("costs need probabilities; fit with costs= or probability=True")
        _give_costs(self._model, costs)
        self.costs = costs
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file for `discern.load`, C++ or the program, or raises OSError."""
        check_is_fitted(self)
        self._model.save(Path(path))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = self._capabilities().gaps
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        # scikit-learn's test has classes on all sides of the origin in two features. An atom then
        # also codes the opposite direction, and W times that code scores no class.
        tags.classifier_tags.poor_score = getattr(self, "_method", None) in ("dksvd", "lcksvd2")
        return tags

    def _fit(self, X: Any, y: ArrayLike, weights: ArrayLike | None, groups: ArrayLike | None) -> None:
        labels = _labels.checked(y)
        classes, positions = np.unique(labels, return_inverse=True)
        cells = _table.tabular(X)
        if cells is None:
            matrix = check_array(X, dtype=[np.float64, np.float32], estimator=self, **FORMS)
            if self.roles:
                cells = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
        rows = samples(matrix) if cells is None else _table.filled(cells, self.roles)
        dtype = matrix.dtype if cells is None else _table.scalar_for(cells)

        model = _recipe.unfitted_model(self._method, self.get_params(), dtype)
        names = [_labels.as_text(label) for label in classes]
        weights = self._weights(labels, weights)
        try:
            model.fit(rows, names, positions, weights, _group_numbers(groups), self._threads())
        except ValueError as error:
            for wish, way in _table.ADVICE.items():
                error.args = (str(error).replace(wish, way),)
            raise
        model.metadata = _labels.describe(classes, model)
        if self.costs:
            _give_costs(model, self.costs)

        # Nothing above has changed self, so a fit that fails leaves the earlier model.
        seen = X if hasattr(X, "columns") else matrix if cells is None else cells
        validate_data(self, seen, skip_check_array=True)
        self._adopt(model, is_loaded=False)
        self._warn()

    def _weights(self, labels: Array, given: ArrayLike | None) -> Array:
        weights = np.empty(0)
        if given is not None:
            weights = check_array(given, ensure_2d=False, dtype=np.float64, order="C")
            if weights.shape != labels.shape:
                raise ValueError(f"sample_weight has the shape {weights.shape}, not {labels.shape}")
            if not weights.any():
                raise ValueError("every sample weight is zero; fitting needs at least one sample")
        if isinstance(class_weight := getattr(self, "class_weight", None), dict):
            by_class: Array = compute_sample_weight(class_weight, labels)
            return by_class if given is None else by_class * weights
        return weights

    def _warn(self) -> None:
        report, schema = self.report_, self._model.schema()
        for place, column in enumerate(schema.columns if schema else []):
            if column.reason:
                name = column.name or place
                text = f"column {name!r} is no feature ({column.reason}); roles= can say what it is"
                warnings.warn(text, ColumnWarning, stacklevel=4)
        for text in report.warnings:
            warnings.warn(text, DegenerateFitWarning, stacklevel=4)
        # RectifiedLCTL, and any method with no tolerance, is meant to take all its iterations.
        may_stop = getattr(self, "tolerance", 0) != 0 and self._method != "rlctl"
        if may_stop and report.stop == "max_iterations":
            text = f"{type(self).__name__} did not converge in {self.n_iter_} iterations"
            warnings.warn(text, ConvergenceWarning, stacklevel=4)


class WeightedClassifier(Classifier):
    """A classifier whose method takes sample weights."""

    def fit(
        self: Self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Learns from the rows of X and their labels y. Ctrl-C stops it after an iteration.

        A `sample_weight` of 2 is the row given twice. Rows with the same entry in `groups` are
        related, and every validation inside the fit leaves them out together.
        """
        self._fit(X, y, sample_weight, groups)
        return self


def _give_costs(model: Model, costs: dict[Any, float] | None) -> None:
    labels = _labels.Labels(model)
    model.set_costs({labels.texts[labels.position(key)]: cost for key, cost in (costs or {}).items()})


def _group_numbers(groups: ArrayLike | None) -> Array:
    if groups is None:
        return np.empty(0, np.intp)
    names = check_array(groups, ensure_2d=False, dtype=None, input_name="groups")
    if names.ndim != 1:
        raise ValueError(f"groups has the shape {names.shape}; it needs one entry for each row")
    return np.unique(names, return_inverse=True)[1]
