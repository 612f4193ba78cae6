"""Runs discern and its peers in turn, on the same splits and cores, and prints Markdown tables.

FOLDER holds train_x.npy, train_y.npy, test_x.npy and test_y.npy, or folders that do. Without one,
the demo's digits are used. For the part text, the files are train.svm and test.svm.

  peers    the linear methods and the RBF map against their like; samples should have unit length
  accuracy every method's, with its defaults
  rates    our own speed, by threads and by scalar
  release  against another build of ours, named by --baseline: a release, or one for this processor
  busy     a small fit while another process keeps a core busy
  tables   Auto against a forest, LightGBM and a tuned SVC
  text     sparse WCSDLSR and Auto against liblinear
  growth   ten times the samples, on Fashion-MNIST and on 1,000 classes
  kernel   the RBF map on Fashion-MNIST, and with --baseline that build's too
  svc      SVC on Fashion-MNIST
  million  Auto on a million rows
  compile  the time to compile two short programs, over that of a bare Eigen product
"""

import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean

import chart
import data_sets
import numpy as np
from compile_times import compile_times
from timing import Build, Run, header, in_turn, paper_lctl, peer, peers_kernel, row

PARTS = "peers accuracy rates release busy tables text growth kernel svc million compile".split()
ONE_CORE_PEERS = ("liblinear", "svc")
TABLE_PEERS = ("logistic", "forest", "lightgbm", "tuned-svc")


def sizes(folder: Path) -> tuple[int, int, int]:
    samples, features = np.load(folder / "train_x.npy", mmap_mode="r").shape
    return samples, features, len(np.unique(np.load(folder / "train_y.npy")))


def operations(method: str, folder: Path, iterations: int) -> float:
    """Of the leading matrix products, without the search for the penalty."""
    samples, features, classes = sizes(folder)
    rank = min(samples, features)
    setup = rank * samples * features + rank**3 / 3
    atoms = classes * min(max(min(rank, 600) // classes, 1), 30)
    through_samples = 2 * samples**2 if samples < features else 4 * samples * features
    each = {
        "ridge": 0,
        "wcsdlsr": classes * through_samples,
        "lctl": atoms * through_samples + 4 * atoms**2 * rank + 10 * atoms**3,
    }
    return setup + iterations * each[method]


def given_width(ours: Build, folder: Path) -> str:
    return f"wcsdlsr rbf gamma={ours.run(folder, 'wcsdlsr rbf').chosen['gamma']}"


def against_peers(ours: Build, folders: list[Path], peers: list[str] | None) -> dict[str, float]:
    ratios = {}
    header("Set", "Ours", "%", "s", "MB", "Peer", "%", "s", "MB", "Ratio", "On one thread")
    for folder in folders:
        paper = paper_lctl(folder)
        matches = {
            "numpy-lctl": [f"{paper} coder=ridge", paper, "lctl"],
            "liblinear": ["wcsdlsr"],
            "mlpack-softmax": ["wcsdlsr"],
            "ridge-cv": ["ridge"],
            "svc": ["wcsdlsr rbf", given_width(ours, folder)],
            "src-lars": ["src"],
            "mlpack-lars": ["src"],
            "src-omp": ["src coder=omp sparsity=30"],
        }
        for name in peers or matches:
            jobs = (partial(ours.run, folder, words) for words in matches[name])
            theirs, *our_runs = in_turn(partial(peer, folder, name), *jobs)
            for words, mine in zip(matches[name], our_runs, strict=True):
                coding = words.startswith("src")
                ratio = theirs.seconds(coding) / mine.seconds(coding)
                alone = ""
                if name in ONE_CORE_PEERS:
                    alone = f"{theirs.seconds() / ours.run(folder, words, threads=1).seconds():.1f}"
                cells = (*mine.cells(coding), name, *theirs.cells(coding), f"{ratio:.1f}", alone)
                row(folder.name, words, *cells)
                if "paper" not in words and "gamma" not in words:
                    ratios[f"{folder.name}: {words} against {name}"] = ratio
    return ratios


def accuracies(ours: Build, folders: list[Path]) -> None:
    header("Method", *(folder.name for folder in folders))
    methods = "auto rlctl wcsdlsr dlsr lctl ridge dtl src llc ksvd dksvd lcksvd1 lcksvd2".split()
    for words in (*methods, "wcsdlsr rbf", "wcsdlsr rule=nearest", "lctl rule=nearest"):
        row(words, *(ours.run(folder, words).percent() for folder in folders))


def own_rates(ours: Build, folders: list[Path]) -> None:
    header("Set", "Method", "%", "s", "MB", "One thread / all", "Double / float", "GFLOP/s")
    for folder in folders:
        for method in ("lctl", "wcsdlsr", "ridge", "rlctl", "auto"):
            run = partial(ours.run, folder)
            base, one_thread, in_float = in_turn(
                partial(run, method), partial(run, method, 1), partial(run, f"{method} float")
            )
            alone = one_thread.seconds() / base.seconds()
            single = base.seconds() / in_float.seconds()
            rate = ""
            if method not in ("rlctl", "auto"):
                rate = f"{operations(method, folder, base.iterations) / base.seconds() / 1e9:.0f}"
            row(folder.name, method, *base.cells(), f"{alone:.2f}", f"{single:.2f}", rate)
    kernels = json.loads(subprocess.check_output([ours.programs / "time_kernels"]))
    header("Kernel", "Ours", "Eigen")
    row("Matrix product, GFLOP/s", *(f"{r / 1e9:.0f}" for r in kernels["product_rate"].values()))
    for shape, times in kernels["one_sample"].items():
        row(f"One sample, {shape}, microseconds", *(f"{t * 1e6:.2f}" for t in times.values()))
    for size, factorisations in kernels["factorisations"].items():
        for name, times in factorisations.items():
            row(f"{name}, {size}, milliseconds", *(f"{t * 1e3:.3g}" for t in times.values()))


def against_baseline(ours: Build, baseline: Build, folders: list[Path]) -> None:
    header("Set", "Method", "%", "s", "MB", "Baseline, %", "s", "MB", "Ratio")
    for folder in folders:
        for words in ("lctl", paper_lctl(folder), "wcsdlsr", "ridge", "wcsdlsr rbf"):
            mine, theirs = in_turn(*(partial(each.run, folder, words) for each in (ours, baseline)))
            ratio = theirs.seconds() / mine.seconds()
            row(folder.name, words, *mine.cells(), *theirs.cells(), f"{ratio:.2f}")


def on_a_busy_machine(ours: Build, folders: list[Path]) -> None:
    header("Set", "Method", "One thread, s", "All threads beside a busy process, s", "Ratio")
    for folder in folders:
        for method in ("lctl", "wcsdlsr", "ridge"):
            alone = ours.run(folder, method, threads=1).seconds()
            with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
                try:
                    busy = ours.run(folder, method).seconds()
                finally:
                    rival.kill()
            row(folder.name, method, f"{alone:.3g}", f"{busy:.3g}", f"{busy / alone:.1f}")


def on_tables(ours: Build, folders: list[Path], peers: list[str] | None) -> list[chart.Point]:
    """The peers get one core each, so Auto also runs on one."""
    keeping = "auto keep_samples=true"
    mine = ("auto", keeping, "wcsdlsr learned", "wcsdlsr rbf", "trees", "rlctl", "wcsdlsr")
    runs: dict[str, list[Run]] = {name: [] for name in (*mine, *(peers or TABLE_PEERS))}
    alone = []
    header("Set", *runs, "Auto kept")
    for folder in folders:
        for name, results in runs.items():
            results.append(ours.run(folder, name) if name in mine else peer(folder, name, 1))
        alone.append(ours.run(folder, "auto", threads=1))
        row(folder.name, *(each[-1].percent() for each in runs.values()), runs["auto"][-1].members)

    def summary(name: str, results: list[Run], is_ours: bool) -> chart.Point:
        seconds = sum(run.seconds() for run in results)
        return chart.Point(name, seconds, 100 * mean(run.accuracy for run in results), is_ours)

    points = [summary(name, results, name in mine) for name, results in runs.items()]
    points.append(summary("auto, one thread", alone, True))
    header("Method", "Mean, %", "Training on all, s")
    for point in points:
        row(point.name, f"{point.percent:.1f}", f"{point.seconds:.3g}")
    kernels = (keeping, "wcsdlsr learned", "wcsdlsr rbf")  # In the chart they would hide Auto.
    return [point for point in points if point.name not in kernels]


def on_text(ours: Build, folders: list[Path]) -> None:
    header("Set", "Method", "%", "s", "MB", "liblinear / ours", "On one thread")
    for folder in folders:
        methods = ("wcsdlsr lambda=0.3", "wcsdlsr lambda=0.3 float", "wcsdlsr", "auto")
        jobs = (partial(ours.run, folder, words, limit) for words in methods for limit in (None, 1))
        theirs, *runs = in_turn(partial(peer, folder, "linear-svc"), *jobs)
        row(folder.name, "liblinear", *theirs.cells(), "", "")
        for words, mine, alone in zip(methods, runs[::2], runs[1::2], strict=True):
            ratios = (f"{theirs.seconds() / run.seconds():.1f}" for run in (mine, alone))
            row(folder.name, words, *mine.cells(), *ratios)


def growth(ours: Build, small: Path, large: Path) -> None:
    samples, features, _ = sizes(large)
    header(f"{small.name} to {large.name}", "%", "s", "MB", "Time ratio", "Memory / data")
    for method in ("lctl", "wcsdlsr", "ridge"):
        before, after = ours.run(small, method), ours.run(large, method)
        share = after.megabytes * 1e6 / (8 * samples * features)
        row(method, *after.cells(), f"{after.seconds() / before.seconds():.1f}", f"{share:.2f}")


def large_runs(folder: Path, runs: dict[str, Run]) -> None:
    header(folder.name, "%", "s", "MB", "Predicting, s")
    for name, run in runs.items():
        row(name, *run.cells(), f"{run.predict_seconds:.3g}")


def kernel_at_scale(ours: Build, baseline: Build | None, folder: Path) -> None:
    few, many = (f"wcsdlsr rbf float landmarks={count}" for count in (5000, 10000))
    runs = {words: ours.run(folder, words) for words in ("ridge", few, many)}
    if baseline:
        runs[f"baseline: {many}"] = baseline.run(folder, many)
    large_runs(folder, runs)


def parse_arguments() -> argparse.Namespace:
    def names(text: str) -> list[str]:
        return text.split(",")

    built = Path(__file__).parents[2] / "build/examples"
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    parser.add_argument("--parts", type=names, default=["peers", "rates"], help="with commas")
    parser.add_argument("--peers", type=names, help="with commas; default: all")
    parser.add_argument("--programs", type=Path, default=built, help="the build's examples folder")
    parser.add_argument("--baseline", type=Path, help="that of another build")
    parser.add_argument("--chart", type=Path, help="draw the part peers or tables in this SVG file")
    parser.add_argument("--fashion", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--eigen", type=Path, default=Path("/usr/include/eigen3"))
    arguments = parser.parse_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {part}; the parts are {', '.join(PARTS)}")
    if "release" in arguments.parts and not arguments.baseline:
        parser.error("the part release needs --baseline")
    return arguments


def run_parts(arguments: argparse.Namespace, scratch: Path) -> None:
    parts = set(arguments.parts)
    ours = Build(arguments.programs)
    baseline = Build(arguments.baseline) if arguments.baseline else None
    root = arguments.folder or data_sets.digits(scratch)

    def folders(name: str = "train_x.npy") -> list[Path]:
        found = sorted(path.parent for path in root.rglob(name))
        return found or sys.exit(f"there is no {name} in {root}")

    if parts & {"peers", "tables", "text", "svc"}:
        print(f"The peers use {peers_kernel()}.")
    if "peers" in parts:
        ratios = against_peers(ours, folders(), arguments.peers)
        if arguments.chart:
            arguments.chart.write_text(chart.bar_chart("The peer's time over ours", ratios))
    if "accuracy" in parts:
        accuracies(ours, folders())
    if "rates" in parts:
        own_rates(ours, folders())
    if "release" in parts and baseline:
        against_baseline(ours, baseline, folders())
    if "busy" in parts:
        on_a_busy_machine(ours, folders())
    if "tables" in parts:
        points = on_tables(ours, folders(), arguments.peers)
        if arguments.chart:
            arguments.chart.write_text(chart.accuracy_against_time(points))
    if "text" in parts:
        on_text(ours, [data_sets.sparse(folder, scratch) for folder in folders("train.svm")])
    if parts & {"growth", "kernel", "svc"}:
        whole = data_sets.fashion(arguments.fashion, scratch, 60000)
    if "growth" in parts:
        growth(ours, data_sets.fashion(arguments.fashion, scratch, 6000), whole)
        growth(ours, *(data_sets.many_classes(scratch, count) for count in (4, 40)))
    if "kernel" in parts:
        kernel_at_scale(ours, baseline, whole)
    if "svc" in parts:
        large_runs(whole, {"svc": peer(whole, "svc")})
    if "million" in parts:
        folder = data_sets.million(scratch)
        large_runs(folder, {words: ours.run(folder, words) for words in ("auto", "trees", "wcsdlsr")})
    if "compile" in parts:
        compile_times(arguments.eigen)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        run_parts(parse_arguments(), Path(temporary))
