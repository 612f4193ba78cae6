"""The library's options, which are text, as Python parameters.

The build imports this to write the stubs, so it uses the standard library alone.
"""

import keyword
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._core import Option

# The class name and a summary of each method. One that is not here is named in capitals.
TITLES = {
    "auto": ("Auto", "Tries models that suit the data, and mixes those that validate best."),
    "lctl": ("LCTL", "Label consistent transform learning (Yin and Wu, 2019)."),
    "rlctl": ("RectifiedLCTL", "LCTL with rectified codes, which are sparse and not linear."),
    "wcsdlsr": ("WCSDLSR", "Least squares onto relaxed targets that stay close within a class."),
    "trees": ("BoostedTrees", "Boosted trees on the dragging loss, for tables."),
    "ridge": ("Ridge", "Least squares onto one-hot labels."),
    "dlsr": ("DLSR", "Discriminative least squares regression (Xiang et al., 2012)."),
    "dtl": ("DTL", "Discriminative transform learning (Maggu et al., 2019)."),
    "src": ("SRC", "Sparse representation classification (Wright et al., 2009)."),
    "llc": ("LLC", "Locality-constrained linear coding (Wang et al., 2010)."),
    "ksvd": ("KSVD", "K-SVD (Aharon et al., 2006), and ridge on its codes."),
    "dksvd": ("DKSVD", "Discriminative K-SVD (Zhang and Li, 2010)."),
    "lcksvd1": ("LCKSVD1", "Label consistent K-SVD (Jiang et al., 2011), and ridge on its codes."),
    "lcksvd2": ("LCKSVD2", "Label consistent K-SVD that learns its classifier with the atoms."),
}


@dataclass(frozen=True)
class Parameter:
    name: str
    value: object
    annotation: str
    help: str


# The parameters that every class has besides its method's options.
COMMON = [
    Parameter(
        "probability",
        False,
        "bool | dict[str, float]",
        "Calibrate, for predict_proba. A dict gives folds, threshold, accept or seed too.",
    ),
    Parameter(
        "costs",
        None,
        "dict[Any, float] | None",
        "What missing each label costs, where other errors cost 1. It implies probabilities.",
    ),
    Parameter(
        "roles",
        None,
        "dict[Any, str] | None",
        "For columns by name or place: number, category, words, time, time:dmy, group or left_out.",
    ),
    Parameter(
        "feature_maps",
        None,
        "list[str | tuple[str, dict[str, Any]]] | None",
        "Steps in front of the method, such as ['standard', ('rbf', {'landmarks': 500})].",
    ),
    Parameter("n_jobs", None, "int | None", "The most threads. None is all that OpenMP allows."),
]


def title(method: str) -> tuple[str, str]:
    return TITLES.get(method, (method.upper(), f"The method {method}."))


def parameter_name(option: str) -> str:
    return option + "_" if keyword.iskeyword(option) else option


def option_text(value: object) -> str:
    """A parameter's value as the library reads it."""
    if value is None:
        return "auto"
    return {"True": "true", "False": "false"}.get(str(value), str(value))


def from_option(option: "Option") -> Parameter:
    name, text, allowed = option.name, option.value, option.allowed
    value: object
    if name == "class_weight":
        value, annotation = None if text == "none" else text, "str | dict[Any, float] | None"
        allowed = "None, balanced, or a weight for each label"
    elif allowed == "one of false, true":
        value, annotation, allowed = text == "true", "bool", "True or False"
    elif allowed.startswith("one of "):
        value, annotation = text, f"Literal{allowed.removeprefix('one of ').split(', ')}"
    else:
        number = int if allowed.startswith("a whole number") else float
        value = text if text == "auto" else number(text)
        annotation = number.__name__ + (" | Literal['auto']" if allowed.endswith("auto") else "")
    return Parameter(parameter_name(name), value, annotation, f"{option.help} ({allowed}).")


def parameters(options: Iterable["Option"]) -> list[Parameter]:
    return [from_option(option) for option in options] + COMMON


def docstring(method: str, listed: list[Parameter]) -> str:
    lines = [title(method)[1], "", "Parameters", "----------"]
    for parameter in listed:
        lines.append(f"{parameter.name} : {parameter.annotation}, default={parameter.value!r}")
        lines += textwrap.wrap(parameter.help, 88, initial_indent="    ", subsequent_indent="    ")
    return "\n".join(lines) + "\n"
