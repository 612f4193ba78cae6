"""Measures raw text beside scikit-learn's TF-IDF with LinearSVC, and prints Markdown tables.

Each folder under SETS has train.csv.gz and test.csv.gz, with a text and then its label. SETS may
also be one such folder. Everything runs on one thread, and times are CPU seconds.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from sklearn import feature_extraction, pipeline, svm
from timing import header, row, unhindered

PEER = "scikit-learn"


@dataclass
class Result:
    accuracy: float
    training: float  # From the file to a model.
    one_sentence: float


def read_part(folder: Path, part: str) -> tuple[list[str], list[str]]:
    table = pd.read_csv(folder / f"{part}.csv.gz", dtype=str, keep_default_na=False)
    return table.iloc[:, 0].tolist(), table.iloc[:, 1].tolist()


def run_peer(folder: Path) -> Result:
    """Its imports are not timed, and it writes no file."""
    new_texts, new_labels = read_part(folder, "test")
    start = time.process_time()
    words = feature_extraction.text.TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    model = pipeline.make_pipeline(words, svm.LinearSVC()).fit(*read_part(folder, "train"))
    training = time.process_time() - start
    # In the other order, SciPy would copy all the weights at each call.
    model[-1].coef_ = model[-1].coef_.copy(order="F")
    few = new_texts[:200]
    start = time.process_time()
    for text in few:
        model.predict([text])
    one_sentence = (time.process_time() - start) / len(few)
    return Result(model.score(new_texts, new_labels), training, one_sentence)


def run(*command: object, given: str = "") -> tuple[str, float]:
    """Its output and its CPU seconds. OpenBLAS is free to choose its own kernel."""
    environment = unhindered()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        list(map(str, command)),
        env=environment | {"OMP_NUM_THREADS": "1"},
        input=given,
        capture_output=True,
        text=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(programs: Path, folder: Path, method: str) -> Result:
    if method == PEER:
        return Result(**json.loads(run(sys.executable, __file__, programs, folder, "--peer")[0]))
    lines = "".join(" ".join(text.split()) + "\n" for text in read_part(folder, "test")[0])
    with tempfile.TemporaryDirectory() as scratch:
        program, model = programs / "discern", f"{scratch}/model"
        training = run(program, "train", folder / "train.csv.gz", "-o", model, "--method", method)[1]
        scores = json.loads(run(program, "evaluate", model, folder / "test.csv.gz", "--json")[0])
        one_sentence = float(run(programs / "time_sentence", model, given=lines)[0])
    return Result(scores["accuracy"], training, one_sentence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the examples folder of a build")
    parser.add_argument("sets", type=Path, metavar="SETS")
    parser.add_argument("--rounds", type=int, default=3, help="each time is the least of so many")
    parser.add_argument("--peer", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.peer:
        print(json.dumps(vars(run_peer(given.sets))))
        return

    methods = [PEER, "wcsdlsr", "auto"]
    header(
        "Set",
        "Method",
        "Accuracy, %",
        "Training, s",
        "Times as fast",
        "One sentence, µs",
        "Times as fast",
    )
    for folder in sorted(file.parent for file in given.sets.glob("**/train.csv.gz")):
        # The methods alternate, so that a slow spell of the machine spares none.
        rounds = [[measure(given.programs, folder, m) for m in methods] for _ in range(given.rounds)]
        best = [
            Result(runs[0].accuracy, min(r.training for r in runs), min(r.one_sentence for r in runs))
            for runs in zip(*rounds, strict=True)
        ]
        for method, own in zip(methods, best, strict=True):
            row(
                folder.name,
                method,
                f"{100 * own.accuracy:.1f}",
                f"{own.training:.2f}",
                f"{best[0].training / own.training:.1f}",
                f"{1e6 * own.one_sentence:.1f}",
                f"{best[0].one_sentence / own.one_sentence:.0f}",
            )


if __name__ == "__main__":
    main()
