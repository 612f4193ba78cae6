"""From an estimator's parameters to an unfitted model of the library, and back from a fitted one."""

from typing import Any

from numpy.typing import DTypeLike

from . import _core, _options
from ._arrays import Model, library
from ._labels import Labels

MAPS = [name for name in vars(_core.Map) if not name.startswith("_")]


def unfitted_model(method: str, parameters: dict[str, Any], dtype: DTypeLike) -> Model:
    model = library(dtype)(method, False)
    for option in model.options():
        value = parameters[_options.parameter_name(option.name)]
        if option.name == "class_weight" and (value is None or isinstance(value, dict)):
            value = "none"  # A dict becomes the rows' weights.
        model.set(option.name, _options.option_text(value))
    if maps := parameters["feature_maps"]:
        model.add_maps([_map(given) for given in ([maps] if isinstance(maps, str) else maps)])

    probability = parameters["probability"]
    calibration = {"seed": parameters.get("seed", 0)}
    if isinstance(probability, dict):
        model.add_calibration(**calibration | probability)
    elif (probability or parameters["costs"]) and not model.capabilities().probabilities:
        model.add_calibration(**calibration)
    return model


def _map(given: str | tuple[str, dict[str, Any]]) -> Any:
    kind, options = (given, {}) if isinstance(given, str) else given
    if kind not in MAPS:
        raise ValueError(f"there is no feature map {kind!r}; there are {', '.join(MAPS)}")
    return getattr(_core.Map, kind)(**options)


def parameters_of(model: Model) -> dict[str, Any]:
    """Those that fit this model again. Of options that share a name, the method's come last."""
    stored = {parameter.name: parameter.value for parameter in _options.parameters(model.options())}
    if "threshold" in stored:
        usual = {"folds": 5, "threshold": 0, "accept": 1}
        unusual = {name: stored[name] for name in usual if stored[name] != usual[name]}
        stored["probability"] = unusual or True
    costs = zip(Labels(model).known.tolist(), model.costs(), strict=False)
    stored["costs"] = {label: cost for label, cost in costs if cost != 1} or None
    stored["roles"] = _given_roles(model) or None
    stored["feature_maps"] = _stored_maps(model, has_own_kernel="landmarks" in stored) or None
    return stored


def _given_roles(model: Model) -> dict[Any, str]:
    """The roles of the inputs that their cells alone might not have got."""
    if (schema := model.schema()) is None:
        return {}
    columns = schema.columns
    inputs = [columns[place] for place in schema.inputs]
    return {
        column.name or i: f"time:{column.date_order.name}" if column.date_order else column.role.name
        for i, column in enumerate(inputs)
        if column.role != _core.Role.number or column.words_are_gaps
    }


def _stored_maps(model: Model, has_own_kernel: bool) -> list[Any]:
    skipped = {"table"}
    if model.schema() is not None:
        skipped |= {"onehot", "impute"}  # Files of earlier releases read a table through these.
    if not has_own_kernel:
        skipped |= {"rbf", "learned"}  # Auto chose it.
    maps: list[Any] = []
    for kind, options in model.maps():
        given = {o.name: _options.from_option(o).value for o in options if o.value != "auto"}
        if kind == "onehot":
            features = model.table_features()
            given["columns"] = sorted({f.column for f in features if "level" in f.kind.name})
        if kind not in skipped:
            maps.append((kind, given) if given else kind)
    return maps
