"""From a model file to an estimator."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from . import _methods, _recipe
from ._arrays import library
from ._classifier import Classifier


def load(path: str | os.PathLike[str], dtype: DTypeLike = np.float64) -> Classifier:
    """Opens a model file from Python, C++ or the program, to work in float64 or float32.

    Raises OSError if the file cannot be read, and ValueError if it is not a whole model.
    """
    model = library(dtype).load(Path(path).read_bytes())
    estimator = _methods.CLASSES.get(model.method(), Classifier)()
    stored = _recipe.parameters_of(model)
    estimator.set_params(**{name: stored[name] for name in estimator.get_params() if name in stored})
    estimator._adopt(model, is_loaded=True)
    estimator.n_features_in_ = model.feature_count()
    if (schema := model.schema()) and schema.has_names:
        names = [schema.name_of(i) for i in range(model.feature_count())]
        estimator.feature_names_in_ = np.array(names, dtype=object)
    return estimator
