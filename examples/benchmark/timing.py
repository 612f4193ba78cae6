"""Runs one of our methods, or a peer, in a process of its own, and prints Markdown tables."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LIBLINEAR_COSTS = (1, 10, 100)
PAPER_ATOMS = {"yale": 4, "yaleb": 15, "scene15": 30}  # 5 for any other set


@dataclass
class Run:
    accuracy: float
    fit_seconds: float
    predict_seconds: float
    megabytes: float
    iterations: int = 0
    chosen: dict[str, float] = field(default_factory=dict)
    members: str = ""  # The candidates that Auto kept.

    def seconds(self, with_prediction: bool = False) -> float:
        return self.fit_seconds + with_prediction * self.predict_seconds

    def percent(self) -> str:
        return f"{100 * self.accuracy:.1f}"

    def cells(self, with_prediction: bool = False) -> list[str]:
        return [self.percent(), f"{self.seconds(with_prediction):.3g}", f"{self.megabytes:.0f}"]


def unhindered() -> dict[str, str]:
    """Some machines set these two, which hold OpenBLAS to older instructions and smaller blocks."""
    hindrances = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    return {name: value for name, value in os.environ.items() if name not in hindrances}


def peers_kernel() -> str:
    script = Path(__file__).parent / "peers.py"
    return subprocess.check_output([sys.executable, script], env=unhindered(), text=True).strip()


def measure(command: list[Any], threads: int | None = None) -> Run:
    """GNU time reports the child's own peak memory; getrusage would count this process's too."""
    environment = unhindered() | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
    done = subprocess.run(
        ["time", "-f", "%M", *map(str, command)], env=environment, capture_output=True, text=True
    )
    if done.returncode != 0:
        sys.exit(done.stderr)
    figures = json.loads(done.stdout.splitlines()[-1])
    return Run(**figures, megabytes=int(done.stderr.split()[-1]) * 1024 / 1e6)


@dataclass
class Build:
    """The folder of a build's example programs."""

    programs: Path

    def run(self, folder: Path, words: str, threads: int | None = None) -> Run:
        return measure([self.programs / "time_method", folder, *words.split()], threads)


def peer(folder: Path, name: str, threads: int | None = None) -> Run:
    def run(setting: int) -> Run:
        script = Path(__file__).parent / "peers.py"
        return measure([sys.executable, script, folder, name, setting], threads)

    if name == "liblinear":  # It gets the cost that does best on the test split, untimed.
        return max(map(run, LIBLINEAR_COSTS), key=lambda result: result.accuracy)
    return run(PAPER_ATOMS.get(folder.name, 5))


def in_turn(*jobs: Callable[[], Run]) -> list[Run]:
    """Each job's fastest run. They alternate, so that a slow spell of the machine spares none."""
    rounds: list[list[Run]] = []
    start = time.monotonic()
    while len(rounds) < 5 and time.monotonic() - start < 20:
        rounds.append([job() for job in jobs])
    return [min(runs, key=Run.seconds) for runs in zip(*rounds, strict=True)]


def paper_lctl(folder: Path) -> str:
    return f"lctl paper atoms_per_class={PAPER_ATOMS.get(folder.name, 5)}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))
