"""Writes the benchmark's own data as folders of .npy files."""

import gzip
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets

Array = np.ndarray[Any, Any]


def save(folder: Path, train: tuple[Array, Array], test: tuple[Array, Array]) -> Path:
    folder.mkdir(parents=True)
    for part, (x, y) in (("train", train), ("test", test)):
        np.save(folder / f"{part}_x.npy", x.astype(np.float32))
        np.save(folder / f"{part}_y.npy", y.astype(np.int32))
    return folder


def digits(scratch: Path) -> Path:
    """The demo's split, at unit length."""
    table = np.loadtxt(Path(__file__).parents[1] / "data/digits.csv", delimiter=",", skiprows=1)
    x, y = table[:, :-1] / np.linalg.norm(table[:, :-1], axis=1, keepdims=True), table[:, -1]
    return save(scratch / "digits", (x[::2], y[::2]), (x[1::2], y[1::2]))


def fashion(source: Path, scratch: Path, samples: int) -> Path:
    def part(name: str) -> tuple[Array, Array]:
        images = gzip.decompress((source / f"{name}-images-idx3-ubyte.gz").read_bytes())
        labels = gzip.decompress((source / f"{name}-labels-idx1-ubyte.gz").read_bytes())
        x = np.frombuffer(images, np.uint8, offset=16).reshape(-1, 784) / np.float32(255)
        return x, np.frombuffer(labels, np.uint8, offset=8)

    x, y = part("train")
    return save(scratch / f"fashion-{samples}", (x[:samples], y[:samples]), part("t10k"))


def many_classes(scratch: Path, per_class: int) -> Path:
    """1,000 Gaussian clouds in 256 dimensions."""
    random = np.random.default_rng(0)
    centres = random.normal(size=(1000, 256))

    def draw(count: int) -> tuple[Array, Array]:
        y = np.arange(1000 * count) % 1000
        return centres[y] + 2 * random.normal(size=(len(y), 256)), y

    return save(scratch / f"1000-classes-{1000 * per_class}", draw(per_class), draw(2))


def million(scratch: Path) -> Path:
    """A million rows of 20 features, of which 10 matter, in 5 classes of 4 clusters each."""
    x, y = datasets.make_classification(
        1_020_000, 20, n_informative=10, n_classes=5, n_clusters_per_class=4, random_state=0
    )
    return save(scratch / "million", (x[:1_000_000], y[:1_000_000]), (x[1_000_000:], y[1_000_000:]))


def sparse(source: Path, scratch: Path) -> Path:
    """train.svm and test.svm, as the three arrays of each CSR matrix and their shape."""
    folder = scratch / source.name
    folder.mkdir()
    x, y, x_test, y_test = datasets.load_svmlight_files([source / "train.svm", source / "test.svm"])
    for part, rows, labels in (("train", x, y), ("test", x_test, y_test)):
        np.save(folder / f"{part}_values.npy", rows.data)
        whole = {"columns": rows.indices, "starts": rows.indptr, "shape": rows.shape, "y": labels}
        for name, numbers in whole.items():
            np.save(folder / f"{part}_{name}.npy", np.asarray(numbers, np.int32))
    return folder
