"""Fast classifiers for tables, text and feature vectors, as scikit-learn estimators.

>>> import discern
>>> model = discern.Auto().fit(X, y)
>>> model.predict(X_new)
>>> model.save("my.model")
"""

from importlib.metadata import version as _version

from ._classifier import Classifier as Classifier
from ._load import load as load
from ._methods import *  # noqa: F403
from ._results import ColumnWarning as ColumnWarning
from ._results import DegenerateFitWarning as DegenerateFitWarning
from ._results import Estimate as Estimate
from ._results import Explanation as Explanation
from ._results import FitReport as FitReport
from ._results import Reason as Reason
from ._results import Trial as Trial
from ._solvers import lasso_homotopy as lasso_homotopy
from ._solvers import lasso_ista as lasso_ista
from ._solvers import omp as omp
from ._solvers import transform_update as transform_update

__version__ = _version("discern-classifiers")
