import os
import subprocess

import discern
import numpy as np
import pandas as pd
import pytest

ALL = [getattr(discern, name) for name in discern._methods.__all__]


def pytest_generate_tests(metafunc):
    if "Method" in metafunc.fixturenames:
        metafunc.parametrize("Method", ALL, ids=lambda method: method.__name__)


@pytest.fixture
def clouds():
    random = np.random.default_rng(0)
    y = np.arange(120) % 3
    return 2 * random.normal(size=(3, 10))[y] + random.normal(size=(120, 10)), y


@pytest.fixture
def table():
    """Colour and size decide the label. Both have gaps, and the other columns are noise."""
    random = np.random.default_rng(1)
    colour = random.choice(["red", "grün", "blue, dark"], 300)
    size = random.normal(size=300)
    y = np.where(colour == "red", "cherry", np.where(size > 0, "melon", "grape"))
    frame = pd.DataFrame(
        {
            "colour": colour,
            "size": size,
            "shelf": pd.Categorical(random.choice([10, 20, 30], 300)),
            "count": pd.array(random.integers(0, 9, 300), dtype="Int64"),
        }
    )
    frame.loc[::31, "colour"] = None
    frame.loc[5::29, "size"] = np.nan
    frame.loc[7::23, "count"] = pd.NA
    return frame, y


@pytest.fixture
def program(tmp_path):
    """Runs the discern program in the test's folder, and gives the lines that it prints."""
    if not os.environ.get("DISCERN_PROGRAM"):
        pytest.skip("DISCERN_PROGRAM does not name the discern program")

    def run(*arguments):
        command = [os.environ["DISCERN_PROGRAM"], *arguments]
        done = subprocess.run(command, check=True, cwd=tmp_path, stdout=subprocess.PIPE, text=True)
        return done.stdout.splitlines()

    return run
