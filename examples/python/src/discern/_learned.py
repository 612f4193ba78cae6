"""What a fitted estimator has learned, as scikit-learn's attributes."""

import numpy as np
from sklearn.utils.validation import check_is_fitted

from . import _core, _table
from ._arrays import Array
from ._predictor import Predictor
from ._results import FitReport, report_of

# The matrices that have a row for each class, and whether they are intercepts.
BY_CLASS = {"weights": False, "intercept": True, "W": False, "W_intercept": True}


class Learned(Predictor):
    @property
    def report_(self) -> FitReport:
        """What the fit did and chose."""
        check_is_fitted(self)
        return report_of(self._model.report())

    @property
    def n_iter_(self) -> int:
        return len(self.report_.objective)

    @property
    def matrices_(self) -> dict[str, Array]:
        """Copies of what was learned, by name, such as "T", "W" and "dictionary"."""
        check_is_fitted(self)
        matrices: dict[str, Array] = dict(self._model.learned_matrices())
        for name in matrices.keys() & BY_CLASS:
            matrices[name] = self._labels.scores(matrices[name].T, below=BY_CLASS[name]).T
        return matrices

    @property
    def coef_(self) -> Array:
        """A linear model's weights, classes x columns of X; one row for two classes."""
        weights, schema = self._linear("weights"), self._model.schema()
        if schema is not None and not schema.is_plain:
            raise AttributeError(
                "X is not just numbers without gaps, so the weights are in coef_by_name_"
            )
        features = [feature.column for feature in self._model.table_features()]
        return self._by_column(weights, features)

    @property
    def coef_by_name_(self) -> dict[str, Array | float]:
        """A linear model's weight for each number, level ("plan=Monthly") and mark of a gap.

        That is one number for two classes, and otherwise one for each of `classes_`.
        """
        weights, schema = self._linear("weights"), self._model.schema()
        columns = schema.columns if schema else []
        levels = [columns[place].levels for place in schema.inputs] if schema else []
        named: dict[str, Array | float] = {}
        for feature, weight in zip(self._model.table_features(), weights.T, strict=True):
            name = schema.name_of(feature.column) if schema else f"column {feature.column + 1}"
            if feature.part:
                name += f": {feature.part}"
            if feature.kind == _core.FeatureKind.level:
                name += f"={levels[feature.column][int(feature.level)] if schema else feature.level}"
            elif feature.kind != _core.FeatureKind.number:
                name += "=(missing)" if feature.kind == _core.FeatureKind.gap else "=(other)"
            named[name] = weight.item() if len(weight) == 1 else weight
        return named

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
        shares: Array = self._by_column(importances[None], slice(None))[0]
        return shares

    @property
    def _n_features_out(self) -> int:
        check_is_fitted(self)
        row = np.zeros((1, self._model.feature_count()), self._dtype())
        rows = _table.filled(row * np.nan) if self._model.schema() else row
        return int(self._representation(rows).shape[1])

    def _linear(self, name: str) -> Array:
        matrices = self.matrices_
        if name not in matrices:
            raise AttributeError("this model is not linear in the columns of X")
        rows = matrices[name]
        return rows[1:] - rows[:1] if len(self.classes_) == 2 else rows

    def _by_column(self, values: Array, inputs: list[int] | slice) -> Array:
        """`values` has a column for each of these inputs. Any other column of X gets zeros."""
        schema = self._model.schema()
        places = np.array(schema.inputs) if schema and not self._is_loaded else None
        wide = np.zeros((len(values), self.n_features_in_), values.dtype)
        wide[:, inputs if places is None else places[inputs]] = values
        return wide
