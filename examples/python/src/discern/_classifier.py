"""The scikit-learn estimator around the library's AnyClassifier."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from . import _core, _options, _table
from ._arrays import Array, Model, as_text, in_place, labels_from, library, samples

Self = TypeVar("Self", bound="Classifier")

CLASSES: dict[str, type["Classifier"]] = {}  # By method; _methods.py fills it in.

# The library checks the values itself, and says where a bad one is.
FORMS = {"accept_sparse": "csr", "ensure_all_finite": False}


class DegenerateFitWarning(UserWarning):
    """The fit ended, but shows a sign that the model is of little use."""


@dataclass(frozen=True)
class FitReport:
    """What `fit` did."""

    stop: str  #: "converged" or "max_iterations".
    objective: list[float]  #: Its value after each iteration.
    chosen: dict[str, float]  #: The value used for each option that may be automatic.
    notes: list[str]  #: Each adjustment that the data forced on the options.
    warnings: list[str]  #: Each sign that the model is degenerate.
    trials: list[tuple[str, float, bool]]  #: Auto's candidates: name, accuracy, whether chosen.


class Classifier(ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator):
    """What all of discern's classifiers share.

    X has one sample a row: an array, a SciPy sparse matrix, or a DataFrame, which may have
    categories and gaps. A fit on float32 works in float32, and any other in float64. Bad data or
    parameters raise ValueError, and a call that needs a model raises NotFittedError before `fit`.
    """

    _method: ClassVar[str]
    probability: bool = False
    n_jobs: int | None = None

    classes_: Array
    n_features_in_: int
    feature_names_in_: Array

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

    def predict(self, X: Any) -> Array:
        """A label for each row."""
        rows = self._samples(X)
        return self._labels[self._model.predict(rows, self._threads())]

    def decision_function(self, X: Any) -> Array:
        """A score for each row and each of `classes_`; for two classes, the second less the first."""
        rows = self._samples(X)
        scores = self._model.decision_function(rows, self._threads())[:, self._order]
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _has_probabilities(self) -> bool:
        if not (self._model.has_probabilities() if hasattr(self, "_model") else self.probability):
            raise AttributeError("this needs a fit with probability=True")
        return True

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`, for each row."""
        rows = self._samples(X)
        return self._model.predict_proba(rows, self._threads())[:, self._order]

    @available_if(_has_probabilities)
    def predict_or_unknown(self, X: Any) -> Array:
        """A masked array of labels, masked where a loaded model's threshold answers "unknown"."""
        rows = self._samples(X)
        positions = self._model.predict_or_unknown(rows, self._threads())
        return np.ma.MaskedArray(self._labels[positions], positions < 0)

    def transform(self, X: Any) -> Array:
        """The learned representation of each row: its code, or a linear method's outputs."""
        rows = self._samples(X)
        return self._model.transform(rows, self._threads())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file for `discern.load`, C++ or the program, or raises OSError."""
        check_is_fitted(self)
        self._model.save(Path(path))

    @property
    def report_(self) -> FitReport:
        """What the fit did and chose."""
        check_is_fitted(self)
        report = self._model.report()
        trials = [(trial.name, trial.score, trial.chosen) for trial in report.trials]
        return FitReport(
            report.stop, report.objective, report.chosen, report.notes, report.warnings, trials
        )

    @property
    def n_iter_(self) -> int:
        return len(self.report_.objective)

    @property
    def matrices_(self) -> dict[str, Array]:
        """Copies of what was learned, by name, such as "T", "W" and "dictionary"."""
        check_is_fitted(self)
        matrices: dict[str, Array] = dict(self._model.learned_matrices())
        for name in matrices.keys() & {"weights", "intercept", "W", "W_intercept"}:
            matrices[name] = matrices[name][self._order]  # These have a row for each class.
        return matrices

    @property
    def coef_(self) -> Array:
        """A linear model's weights, classes x features; one row for two classes."""
        return self._linear("weights")

    @property
    def intercept_(self) -> Array:
        """A linear model's intercept for each row of `coef_`."""
        return self._linear("intercept").ravel()

    @property
    def feature_importances_(self) -> Array:
        """How much each column of X matters. They add up to 1."""
        check_is_fitted(self)
        importances = self._model.feature_importances()
        if importances.size == 0:
            raise AttributeError("this model does not rank its features")
        return importances

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = self._takes_any_gaps()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        # scikit-learn's test has classes on all sides of the origin in two features. An atom then
        # also codes the opposite direction, and W times that code scores no class.
        tags.classifier_tags.poor_score = getattr(self, "_method", None) in ("dksvd", "lcksvd2")
        return tags

    @property
    def _n_features_out(self) -> int:
        check_is_fitted(self)
        row = np.zeros((1, self.n_features_in_), self._dtype())
        return int(self._model.transform(row, 1).shape[1])

    def _takes_any_gaps(self) -> bool:
        """Whether NaN is a gap in a plain array too, and not only in a DataFrame."""
        return getattr(self, "_method", None) == "auto"

    def _dtype(self) -> DTypeLike:
        return np.float32 if isinstance(self._model, _core.FloatModel) else np.float64

    def _threads(self) -> int:
        if self.n_jobs is None:
            return 2**31 - 1
        return self.n_jobs if self.n_jobs >= 0 else max((os.cpu_count() or 1) + 1 + self.n_jobs, 1)

    def _linear(self, name: str) -> Array:
        matrices = self.matrices_
        if name not in matrices:
            raise AttributeError("this model is not linear in the columns of X")
        rows = matrices[name]
        return rows[1:] - rows[:1] if len(self.classes_) == 2 else rows

    def _unfitted_model(self, dtype: DTypeLike, metadata: _table.Metadata) -> Model:
        model = library(dtype)(self._method, False)
        options = [name for name, *_ in model.options()]
        categories = list(_table.stored_levels(metadata))
        if categories or "has_gaps" in metadata:
            model.add_table_steps(categories)
        if self.probability:
            model.add_calibration()
        for name in options:
            value = getattr(self, _options.parameter_name(name))
            if name == "class_weight" and (value is None or isinstance(value, dict)):
                value = "none"
            model.set(name, _options.option_text(value))
        model.metadata = metadata
        return model

    def _fit(
        self, given: Any, y: ArrayLike, weights: ArrayLike | None, groups: ArrayLike | None
    ) -> None:
        if y is None:
            raise ValueError("fit requires y to be passed, but the target y is None")
        is_frame = _table.is_frame(given)
        levels = _table.find_levels(given) if is_frame else {}
        X = _table.encode(given, levels) if is_frame else given
        X, labels = check_X_y(X, y, dtype=[np.float64, np.float32], estimator=self, **FORMS)
        check_classification_targets(labels)
        classes, positions = np.unique(labels, return_inverse=True)
        names = [as_text(label) for label in classes]

        is_table = isinstance(X, np.ndarray) and (is_frame or self._takes_any_gaps())
        metadata = _table.describe(X, levels) if is_table else {}
        metadata["label_dtype"] = ["str" if classes.dtype.kind == "U" else classes.dtype.name]
        model = self._unfitted_model(X.dtype, metadata)
        numbers = np.empty(0, np.intp) if groups is None else _group_numbers(groups)
        weights = self._weights(labels, weights)
        model.fit(samples(X), names, positions, weights, numbers, self._threads())

        # Nothing above has changed self, so a fit that fails leaves the earlier model.
        validate_data(self, given if hasattr(given, "columns") else X, skip_check_array=True)
        if hasattr(self, "feature_names_in_"):
            model.metadata = metadata | {"feature_names": list(self.feature_names_in_)}
        position_of = {name: i for i, name in enumerate(names)}
        self._adopt(model, classes[[position_of[name] for name in model.classes()]])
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

    def _adopt(self, model: Model, labels: Array) -> None:
        """`labels` is in the library's order, which has "9" before "10". NumPy's does not."""
        self._model = model
        self._labels = labels
        self._order = np.argsort(labels)
        self._levels = _table.stored_levels(model.metadata)
        self._means = _table.stored_means(model.metadata)
        self.classes_ = labels[self._order]

    def _warn(self) -> None:
        report = self.report_
        for text in report.warnings:
            warnings.warn(text, DegenerateFitWarning, stacklevel=4)
        # RectifiedLCTL, and any method with no tolerance, is meant to take all its iterations.
        may_stop = getattr(self, "tolerance", 0) != 0 and self._method != "rlctl"
        if may_stop and report.stop == "max_iterations":
            text = f"{type(self).__name__} did not converge in {self.n_iter_} iterations"
            warnings.warn(text, ConvergenceWarning, stacklevel=4)

    def _needs_nothing(self, X: Any) -> bool:
        """scikit-learn's checks can take longer than a prediction, and would pass such an array."""
        return (
            type(X) is np.ndarray
            and hasattr(self, "_model")
            and not (self._levels or hasattr(self, "feature_names_in_") or self._means.size)
            and X.dtype == self._dtype()
            and X.shape[1:] == (self.n_features_in_,)
            and len(X) > 0
        )

    def _samples(self, X: Any) -> Any:
        if self._needs_nothing(X):
            return in_place(X)
        check_is_fitted(self)
        if self._levels or _table.is_frame(X):
            validate_data(self, X, reset=False, skip_check_array=True)
            X = check_array(_table.encode(X, self._levels), dtype=self._dtype(), **FORMS)
        else:
            X = validate_data(self, X, reset=False, dtype=self._dtype(), **FORMS)
        return samples(_table.fill_gaps(X, self._means) if isinstance(X, np.ndarray) else X)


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


def _group_numbers(groups: ArrayLike) -> Array:
    names = check_array(groups, ensure_2d=False, dtype=None, input_name="groups")
    if names.ndim != 1:
        raise ValueError(f"groups has the shape {names.shape}; it needs one entry for each row")
    return np.unique(names, return_inverse=True)[1]


def load(path: str | os.PathLike[str], dtype: DTypeLike = np.float64) -> Classifier:
    """Opens a model file from Python, C++ or the program, to work in float64 or float32.

    Raises OSError if the file cannot be read, and ValueError if it is not a whole model.
    """
    model = library(dtype).load(Path(path).read_bytes())
    estimator = CLASSES.get(model.method(), Classifier)()
    stored = {p.name: p.value for p in _options.parameters(model.options())}
    stored["probability"] = model.has_probabilities()
    estimator.set_params(**{name: stored[name] for name in estimator.get_params()})

    metadata = model.metadata
    estimator._adopt(model, labels_from(model.classes(), metadata.get("label_dtype", [None])[0]))
    estimator.n_features_in_ = model.feature_count()
    if len(metadata.get("feature_names", [])) == estimator.n_features_in_:
        estimator.feature_names_in_ = np.array(metadata["feature_names"], dtype=object)
    return estimator
