"""One model gives the same answers in Python, the program and C, whichever of them fitted it."""

import io
import subprocess

import discern
import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::discern.ColumnWarning")

# Its arguments are the cells of each row in turn.
IN_C = r"""
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include "model.h"
static double number(const char *cell) { return *cell ? atof(cell) : NAN; }
int main(int count, char **cells) {
  for (char **row = cells + 1; row < cells + count; row += 4) {
    const model_real x[] = {model_level(0, row[0]), number(row[1]),
                            model_level(2, row[2]), number(row[3])};
    puts(model_labels[model_predict(x)]);
  }
  return 0;
}
"""


@pytest.mark.parametrize("method", ["wcsdlsr", "rlctl", "trees"])
@pytest.mark.parametrize("trainer", ["python", "program"])
def test_untidy_rows_get_the_same_answers(table, program, tmp_path, trainer, method):
    frame, y = table
    if trainer == "python":
        Method = discern._methods.CLASSES[method]
        Method(costs={"grape": 4}).fit(frame, y).save(tmp_path / "model")
    else:
        frame.assign(label=y).to_csv(tmp_path / "train.csv", index=False)
        flags = ["--method", method, "--categories", "shelf", "--probabilities"]
        program("train", "train.csv", "-o", "model", *flags)

    random = np.random.default_rng(2)
    new = frame.assign(
        colour=random.choice(["red", " RED", "grün ", "GRÜN", "Blue, dark", "mauve", "", "NA"], 300),
        shelf=random.choice(["10", "20.0", "030", " 10", "40", "?"], 300),
    )
    new.to_csv(tmp_path / "new.csv", index=False)
    cells = pd.read_csv(tmp_path / "new.csv", dtype=str, keep_default_na=False)
    model = discern.load(tmp_path / "model")
    answers = list(model.predict(cells))
    assert set(answers) == set(y)
    assert list(model.predict(pd.read_csv(tmp_path / "new.csv"))) == answers

    printed = pd.read_csv(
        io.StringIO("\n".join(program("predict", "model", "new.csv", "--probabilities")))
    )
    assert list(printed["label"]) == answers
    np.testing.assert_allclose(printed[model.classes_], model.predict_proba(cells), atol=1e-5)

    program("export", "model", "-o", "model.h")
    (tmp_path / "main.c").write_text(IN_C)
    subprocess.run(["cc", "-std=c99", "main.c", "-o", "main", "-lm"], cwd=tmp_path, check=True)
    in_c = subprocess.check_output([tmp_path / "main", *cells.to_numpy().ravel()], text=True)
    assert in_c.split() == answers


def test_the_program_reads_a_table_as_python_did(table, program, tmp_path):
    frame, y = table
    model = discern.Auto().fit(frame, y)
    model.save(tmp_path / "model")
    frame[frame.columns[::-1]].to_csv(tmp_path / "new.csv", index=False)
    assert program("predict", "model", "new.csv") == list(model.predict(frame))


def test_a_model_of_the_program_takes_its_own_training_table(table, program, tmp_path):
    frame, y = table
    frame = frame.assign(id=range(300), name=[f"Ann{i}" for i in range(300)], label=y)
    frame.to_csv(tmp_path / "data.csv", index=False)
    program("train", "data.csv", "--categories", "shelf", "--threshold", "0.9", "-o", "model")
    model, expected = discern.load(tmp_path / "model"), program("predict", "model", "data.csv")
    assert 0 < expected.count("unknown") < len(frame)
    for each in [frame, frame.drop(columns="label"), frame[frame.columns[3::-1]]]:
        assert list(model.predict_or_unknown(each).filled("unknown")) == expected
    with pytest.raises(ValueError, match='no column "size"'):
        model.predict(frame.drop(columns="size"))


@pytest.mark.parametrize("true, false", [("True", "False"), ("TRUE", "FALSE"), ("true", "false")])
def test_true_and_false_survive_both_ways(clouds, program, tmp_path, true, false):
    frame, y = pd.DataFrame(clouds[0], columns=list("abcdefghij")), clouds[1] == 0
    frame.assign(label=np.where(y, true, false)).to_csv(tmp_path / "data.csv", index=False)
    program("train", "data.csv", "-o", "model")
    np.testing.assert_array_equal(discern.load(tmp_path / "model").predict(frame), y, strict=True)

    discern.WCSDLSR().fit(frame, y).save(tmp_path / "model")
    assert program("predict", "model", "data.csv") == [str(label) for label in y]
    assert '"accuracy": 1.0' in "".join(program("evaluate", "model", "data.csv", "--json"))
