"""Measures our methods on business tables, beside the peers, and prints Markdown tables.

Each folder under TABLES has train.csv.gz and test.csv.gz with the label last, and may have
categories.txt, which names the columns of numbers that are codes. It may instead have
{train,test}_{x,y}.npy. TABLES may also be one such folder.
"""

import argparse
import ctypes
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import compose, impute, linear_model, metrics, pipeline, preprocessing
from threadpoolctl import threadpool_limits
from timing import header, row, unhindered

Array = np.ndarray[Any, Any]
PEERS = ("logistic", "lightgbm", "lightgbm-stopped", "catboost")


@dataclass
class Task:
    """A category is its level's number, and a missing number is NaN."""

    name: str
    x: Array
    y: Array
    new_x: Array
    new_y: Array
    is_category: Array

    def frame(self, x: Array) -> pd.DataFrame:
        return pd.DataFrame(x).astype(dict.fromkeys(np.flatnonzero(self.is_category), int))


def code_columns(folder: Path) -> list[str]:
    listed = folder / "categories.txt"
    return listed.read_text().splitlines() if listed.exists() else []


def read_task(folder: Path) -> Task:
    if (folder / "train_x.npy").exists():
        x, y, new_x, new_y = (
            np.load(folder / f"{a}_{b}.npy") for a in ("train", "test") for b in "xy"
        )
        values, labels = np.vstack([x, new_x]).astype(float), np.r_[y, new_y]
        size, is_category = len(y), np.zeros(x.shape[1], bool)
    else:
        parts = [
            pd.read_csv(folder / f"{part}.csv.gz", na_values="?", low_memory=False)
            for part in ("train", "test")
        ]
        table = pd.concat(parts)
        size, labels = len(parts[0]), table.pop(table.columns[-1])
        codes = [*code_columns(folder), *table.select_dtypes(exclude=["number", "bool"])]
        for name in codes:
            table[name] = pd.factorize(table[name], use_na_sentinel=False)[0]
        values, is_category = table.to_numpy(float), table.columns.isin(codes)
    y = np.unique(labels, return_inverse=True)[1]
    return Task(folder.name, values[:size], y[:size], values[size:], y[size:], is_category)


def made_up(rows: int, columns: int = 20, classes: int = 2) -> Task:
    """The classes are equal slices of a noisy score that has waves, products and a linear part."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows + min(rows, 50_000), columns))
    score = x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + x[:, 3] ** 2 + 0.4 * x[:, 4:12].sum(axis=1)
    score += 0.7 * random.logistic(size=len(x))
    y = score.argsort().argsort() * classes // len(x)
    name = f"{rows:,} x {columns}, {classes} classes"
    return Task(name, x[:rows], y[:rows], x[rows:], y[rows:], np.zeros(columns, bool))


@dataclass
class Result:
    probabilities: Array
    fit: float  # CPU seconds.
    batch: float  # For each row.
    one_row: float = np.nan
    bytes: float = np.nan
    elapsed: float = np.nan
    rounds: int = 0


def quality(task: Task, result: Result) -> list[float]:
    """The mean of the classes' ROC AUC and the accuracy, in percent, and the log loss."""
    y, p = task.new_y, result.probabilities
    auc = np.mean([metrics.roc_auc_score(y == c, p[:, c]) for c in np.unique(y)])
    loss = -np.log(p[np.arange(len(y)), y].clip(1e-6)).mean()
    return [100 * float(auc), 100 * float((p.argmax(axis=1) == y).mean()), float(loss)]


def cpu_seconds(job: Callable[[], Any], runs: int = 1) -> tuple[float, Any]:
    least = np.inf
    for _ in range(runs):
        start = time.process_time()
        outcome = job()
        least = min(least, time.process_time() - start)
    return least, outcome


def logistic(task: Task) -> Any:
    levels = preprocessing.OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=5)
    numbers = pipeline.make_pipeline(
        impute.SimpleImputer(strategy="median", add_indicator=True), preprocessing.StandardScaler()
    )
    coding = compose.make_column_transformer((levels, task.is_category), (numbers, ~task.is_category))
    model = pipeline.make_pipeline(coding, linear_model.LogisticRegression(max_iter=1000))
    return model.fit(task.frame(task.x), task.y)


def catboost(task: Task) -> Any:
    from catboost import CatBoostClassifier

    model = CatBoostClassifier(thread_count=1, verbose=0, allow_writing_files=False)
    return model.fit(task.frame(task.x), task.y, cat_features=np.flatnonzero(task.is_category))


def lightgbm(task: Task, stopped: bool) -> Any:
    """Stopped, it takes small steps while a held-out fifth improves, and then refits on all rows."""
    import lightgbm as lgb

    classes, rounds = int(task.y.max()) + 1, 100
    settings: dict[str, Any] = {
        "objective": "binary",
        "num_threads": 1,
        "verbose": -1,
        "lambda_l2": 1,
    }
    if classes > 2:
        settings |= {"objective": "multiclass", "num_class": classes}

    def rows(chosen: Any, reference: Any = None) -> Any:
        codes = np.flatnonzero(task.is_category).tolist()
        return lgb.Dataset(task.x[chosen], task.y[chosen], reference, categorical_feature=codes)

    if stopped:
        settings |= {"eta": 0.05, "feature_fraction": 0.7, "subsample": 0.8, "subsample_freq": 1}
        order = np.lexsort([np.random.default_rng(0).random(len(task.y)), task.y])
        held = np.isin(np.arange(len(order)), order[::5])
        rest = rows(~held)
        stop = lgb.early_stopping(50, verbose=False)
        rounds = lgb.train(settings, rest, 2000, [rows(held, rest)], callbacks=[stop]).best_iteration
    return lgb.train(settings, rows(slice(None)), rounds)


def lightgbm_one_row(booster: Any, x: Array) -> float:
    """Through its C function for single rows, since its Python layer takes longer than its trees."""
    from lightgbm.basic import _LIB

    config, size, out = (
        ctypes.c_void_p(),
        ctypes.c_int64(),
        np.zeros(booster.num_model_per_iteration()),
    )
    float64 = 1
    _LIB.LGBM_BoosterPredictForMatSingleRowFastInit(
        booster._handle, 0, 0, -1, float64, x.shape[1], b"num_threads=1", ctypes.byref(config)
    )
    x = np.ascontiguousarray(x[:500])
    rows = [ctypes.c_void_p(one.ctypes.data) for one in x]
    outputs = ctypes.byref(size), ctypes.c_void_p(out.ctypes.data)
    predict = _LIB.LGBM_BoosterPredictForMatSingleRowFast
    seconds = cpu_seconds(lambda: [predict(config, one, *outputs) for one in rows], 3)[0]
    _LIB.LGBM_FastConfigFree(config)
    return seconds / len(x)


def run_peer(task: Task, name: str) -> Result:
    if not name.startswith("lightgbm"):
        fit, model = cpu_seconds(lambda: (logistic if name == "logistic" else catboost)(task))
        new = task.frame(task.new_x)
        batch, p = cpu_seconds(lambda: model.predict_proba(new), 3)
        return Result(p, fit, batch / len(p))
    fit, model = cpu_seconds(lambda: lightgbm(task, name == "lightgbm-stopped"))
    batch, p = cpu_seconds(lambda: model.predict(task.new_x[:5000], num_threads=1), 3)
    batch /= len(p)
    p = model.predict(task.new_x, num_threads=1)
    p = np.c_[1 - p, p] if p.ndim == 1 else p
    return Result(p, fit, batch, lightgbm_one_row(model, task.new_x), len(model.model_to_string()))


@dataclass
class Bench:
    programs: Path
    tables: Path
    methods: list[str]

    def folders(self) -> list[Path]:
        return sorted({file.parent for file in self.tables.glob("**/train[._]*")})

    def ours(self) -> list[str]:
        return [method for method in self.methods if method not in PEERS]

    def run(self, task: Task, method: str, threads: int = 1) -> Result:
        if method in PEERS:
            with threadpool_limits(1):
                return run_peer(task, method)
        with tempfile.TemporaryDirectory() as folder:
            arrays = {
                "train_x": task.x,
                "train_y": task.y,
                "test_x": task.new_x,
                "test_y": task.new_y,
            }
            for name, array in (arrays | {"is_category": task.is_category.astype(int)}).items():
                np.save(f"{folder}/{name}.npy", array)
            output = subprocess.check_output(
                [str(self.programs / "time_table"), folder, *method.split()],
                env=os.environ | {"OMP_NUM_THREADS": str(threads)},
            )
            p = np.fromfile(f"{folder}/probabilities").reshape(-1, len(task.new_y)).T
        return Result(p, **json.loads(output))

    def compare(self, tasks: Iterator[Task], methods: list[str]) -> None:
        """Each cell is the AUC and the CPU seconds of the fit."""
        header("Set", *methods)
        figures = []
        for task in tasks:
            results = [self.run(task, method) for method in methods]
            own = [
                [*quality(task, r), r.fit, 1e6 * r.batch, 1e6 * r.one_row, r.bytes / 1e6]
                for r in results
            ]
            figures.append(own)
            row(task.name, *(f"{method[0]:.1f}, {method[3]:.3g} s" for method in own))
        summaries: list[tuple[str, Callable[..., Array], str]] = [
            ("Mean AUC", np.mean, ".2f"),
            ("Mean accuracy", np.mean, ".2f"),
            ("Mean log loss", np.mean, ".4f"),
            ("CPU seconds in all", np.sum, ".1f"),
            ("Mean microseconds a row, in a batch", np.mean, ".1f"),
            ("Mean microseconds for one row", np.mean, ".1f"),
            ("Median model file, MB", np.median, ".2f"),
        ]
        for place, (name, summary, form) in enumerate(summaries):
            values = summary(np.array(figures)[:, :, place], axis=0)
            row(f"**{name}**", *("" if np.isnan(value) else format(value, form) for value in values))

    def accuracy(self) -> None:
        self.compare(map(read_task, self.folders()), self.methods)

    def million(self) -> None:
        peers = [method for method in self.methods if method == "lightgbm"]
        self.compare(iter([made_up(1_000_000)]), self.ours() + peers)

    def threads(self) -> None:
        header("Method", "Seconds on one thread", "On two", "Ratio")
        tasks = list(map(read_task, self.folders()))
        for method in self.ours():
            one, two = np.sum(
                [[self.run(t, method, n).elapsed for n in (1, 2)] for t in tasks], axis=0
            )
            row(method, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}")

    def memory(self) -> None:
        header("Method", "Most MB of `discern train`", "On")
        for method in self.ours():
            peaks = []
            for folder in self.folders():
                codes = ["--categories", ",".join(code_columns(folder))] * bool(code_columns(folder))
                with tempfile.TemporaryDirectory() as scratch:
                    command = ["time", "-f", "%M", str(self.programs / "discern"), "train"]
                    command += [str(folder / "train.csv.gz"), "-o", f"{scratch}/model", *codes]
                    done = subprocess.run(
                        [*command, "--method", method], capture_output=True, check=True
                    )
                peaks.append((int(done.stderr.split()[-1]) * 1024 / 1e6, folder.name))
            row(method, f"{max(peaks)[0]:.0f}", max(peaks)[1])

    def growth(self) -> None:
        """The time of a round is the difference between a longer fit and a shorter one."""
        header("Trees on", "Milliseconds a round", "Over the first")
        first = 0.0
        for size in (20_000, 20, 5), (200_000, 20, 5), (20_000, 200, 5), (20_000, 20, 50):
            task = made_up(*size)
            short, long = (self.run(task, f"trees max_iterations={n}") for n in (10, 40))
            each = (long.fit - short.fit) / (long.rounds - short.rounds)
            first = first or each
            row(task.name, f"{1000 * each:.0f}", f"{each / first:.1f}")


def main() -> None:
    if unhindered() != dict(os.environ):  # OpenBLAS has read them already.
        os.execve(sys.executable, [sys.executable, *sys.argv], unhindered())
    parts = ["accuracy", "threads", "memory", "million", "growth"]
    installed = [peer for peer in PEERS if peer != "catboost" or importlib.util.find_spec(peer)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the examples folder of a build")
    parser.add_argument("tables", type=Path, metavar="TABLES")
    parser.add_argument(
        "--methods",
        default=",".join(["trees", *installed]),
        help="peers, and any of ours with its options, as in 'trees,auto keep_samples=true,catboost'",
    )
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    bench = Bench(given.programs, given.tables, given.methods.split(","))
    for part in given.parts:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
