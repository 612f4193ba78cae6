"""The records and the warnings that a model gives."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from . import _core


class DegenerateFitWarning(UserWarning):
    """The fit ended, but shows a sign that the model is of little use."""


class ColumnWarning(UserWarning):
    """A fit left a column out, or a later table has levels or gaps that training did not."""


class _Ranking(NamedTuple):
    name: str
    accuracy: float
    chosen: bool


class Trial(_Ranking):
    """One of Auto's candidates, judged on held-out rows. As a tuple: name, accuracy and chosen."""

    log_loss: float
    weight: float  #: Its share of the mixture.

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, log_loss={self.log_loss}, weight={self.weight})"


@dataclass(frozen=True)
class Estimate:
    """How a model should do on new rows, judged by training rows that its fits held out."""

    rows: int
    accuracy: float  #: Of the likeliest class, whatever the costs.
    accuracy_interval: tuple[float, float]  #: For 95 in 100 tests on a quarter as many rows.
    largest_class_share: float  #: The accuracy of always answering that class.
    roc_auc: float | None  #: Of the rarer of two classes, or else the mean over the classes.
    roc_auc_interval: tuple[float, float]
    average_precision: float | None
    log_loss: float | None


@dataclass(frozen=True)
class FitReport:
    """What `fit` did."""

    stop: str  #: "converged" or "max_iterations".
    objective: list[float]  #: Its value after each iteration.
    chosen: dict[str, float]  #: The value used for each option that may be automatic.
    notes: list[str]  #: Each adjustment that the data forced on the options.
    warnings: list[str]  #: Each sign that the model is degenerate.
    trials: list[Trial]  #: Auto's candidates.
    held_out: Estimate | None  #: Only a model with probabilities has one.


class Reason(NamedTuple):
    """What one cell does to a score. An effect above 0 speaks for the class."""

    column: str
    value: str
    effect: float
    parts: list[tuple[str, float]]  #: Of a text its words, and of a time such as its weekday.


class Explanation(NamedTuple):
    """Why a class got its score: `base` and the effects of all the columns add up to it."""

    label: Any
    score: float
    base: float
    reasons: list[Reason]  #: Those that speak most for the class come first.


def report_of(report: _core.FitReport) -> FitReport:
    trials = []
    for tried in report.trials:
        trials.append(trial := Trial(tried.name, tried.score, tried.chosen))
        trial.log_loss, trial.weight = tried.log_loss, tried.weight
    held_out = None
    if found := report.held_out:
        held_out = Estimate(*(getattr(found, field.name) for field in fields(Estimate)))
    return FitReport(
        report.stop, report.objective, report.chosen, report.notes, report.warnings, trials, held_out
    )


def explanation_of(found: _core.Explanation, label: Any) -> Explanation:
    reasons = [Reason(each.column, each.value, each.effect, each.parts) for each in found.reasons]
    return Explanation(label, found.score, found.base, reasons)
