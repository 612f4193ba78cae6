"""A class for each of the library's methods, with that method's options as its parameters."""

import inspect

from . import _core, _options
from ._classifier import Classifier, WeightedClassifier


def _make_class(method: str) -> type[Classifier]:
    model = _core.DoubleModel(method, False)
    listed = _options.parameters(model.options())
    name = _options.title(method)[0]
    defaults = {parameter.name: parameter.value for parameter in listed}

    def __init__(self: Classifier, **given: object) -> None:
        for key, value in (defaults | given).items():
            if key not in defaults:
                raise TypeError(f"{name} has no parameter {key}; it has {', '.join(defaults)}")
            setattr(self, key, value)

    # scikit-learn finds an estimator's parameters in this signature.
    keywords = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=value)
        for key, value in defaults.items()
    ]
    vars(__init__)["__signature__"] = inspect.Signature(
        [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD), *keywords]
    )
    members = {
        "__init__": __init__,
        "__doc__": _options.docstring(method, listed),
        "__module__": "discern",
        "_method": method,
    }
    return type(name, (WeightedClassifier if model.capabilities().weights else Classifier,), members)


CLASSES = {method: _make_class(method) for method in _core.DoubleModel.methods()}
globals().update({made.__name__: made for made in CLASSES.values()})
__all__ = [made.__name__ for made in CLASSES.values()]
