"""Writes the stub of discern._methods, for editors and type checkers. The build runs it."""

import importlib
import runpy
import sys
from pathlib import Path

core = importlib.import_module("_core")
options = runpy.run_path(str(Path(__file__).parent / "src/discern/_options.py"))

lines = [
    "from typing import Any, Literal",
    "from ._classifier import Classifier, WeightedClassifier",
    "CLASSES: dict[str, type[Classifier]]",
]
names = []
for method in core.DoubleModel.methods():
    model = core.DoubleModel(method, False)
    listed = options["parameters"](model.options())
    names.append(options["title"](method)[0])
    arguments = ", ".join(f"{p.name}: {p.annotation} = {p.value!r}" for p in listed)
    base = "WeightedClassifier" if model.capabilities().weights else "Classifier"
    lines += [
        f"class {names[-1]}({base}):",
        f"    {options['docstring'](method, listed)!r}",
        *(f"    {p.name}: {p.annotation}" for p in listed),
        f"    def __init__(self, *, {arguments}) -> None: ...",
    ]
Path(sys.argv[1]).write_text("\n".join([*lines, f"__all__ = {names}", ""]), encoding="utf-8")
