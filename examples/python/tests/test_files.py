"""Model files, between Python, C++ and the program."""

import os
import subprocess
from pathlib import Path

import discern
import numpy as np
import pytest

FROM_CPP = sorted((Path(__file__).parents[3] / "tests/model/version1").glob("*.model"))


def program(*arguments):
    if not os.environ.get("DISCERN_PROGRAM"):
        pytest.skip("DISCERN_PROGRAM does not name the discern program")
    command = [os.environ["DISCERN_PROGRAM"], *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()


@pytest.mark.filterwarnings("ignore")
def test_a_saved_model_gives_the_same_answers(Method, clouds, tmp_path):
    model = Method().fit(*clouds)
    model.save(tmp_path / "model")
    loaded = discern.load(tmp_path / "model")
    assert type(loaded) is Method
    assert loaded.get_params() == model.get_params()
    X = clouds[0]
    np.testing.assert_array_equal(loaded.decision_function(X), model.decision_function(X))
    assert discern.load(tmp_path / "model", np.float32).score(*clouds) == model.score(*clouds)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("path", FROM_CPP, ids=lambda path: path.stem)
def test_files_from_cpp_open(path):
    assert list(discern.load(path).predict([[5, 1, 0, 1], [0, 6, 1, 1]])) == ["red", "green"]


def test_bad_files_are_refused(clouds, tmp_path):
    (tmp_path / "short").write_bytes(FROM_CPP[0].read_bytes()[:-9])
    with pytest.raises(ValueError, match="cut short"):
        discern.load(tmp_path / "short")
    with pytest.raises(FileNotFoundError):
        discern.load(tmp_path / "absent")
    with pytest.raises(OSError, match="cannot write"):
        discern.Ridge().fit(*clouds).save(tmp_path / "absent" / "model")


def test_the_program_reads_a_table_as_python_did(table, tmp_path):
    frame, y = table
    model = discern.Auto().fit(frame, y)
    model.save(tmp_path / "model")
    frame[frame.columns[::-1]].to_csv(tmp_path / "new.csv", index=False)
    assert program("predict", tmp_path / "model", tmp_path / "new.csv") == list(model.predict(frame))


def test_python_reads_a_table_as_the_program_did(table, tmp_path):
    frame, y = table
    data, path = tmp_path / "data.csv", tmp_path / "model"
    frame.assign(label=y).to_csv(data, index=False)
    program("train", data, "--categories", "shelf", "--threshold", "0.9", "-o", path)
    answers = discern.load(path).predict_or_unknown(frame)
    assert 0 < answers.count() < len(frame)
    assert program("predict", path, data) == list(answers.filled("unknown"))
