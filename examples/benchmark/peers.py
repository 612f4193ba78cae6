"""Times one peer on a folder of .npy files, and prints one JSON object. benchmark.py calls it.

peers.py FOLDER PEER [SETTING]      the atoms a class for numpy-lctl, or C for liblinear
peers.py                            prints the BLAS that the peers use, and its kernel
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn import decomposition, ensemble, linear_model, model_selection, preprocessing, svm
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info

Array = np.ndarray[Any, Any]
Predict = Callable[[Array], Array]


def numpy_lctl(x: Array, y: Array, atoms_per_class: int) -> Predict:
    """The paper's steps and settings, with the ridge coder of its authors' program."""
    mu, alpha, penalty, eta1, eta2 = 0.05, 0.1, 1e-3, 1.0, 1e-5
    samples = x.T
    labels = (np.arange(y.max() + 1)[:, None] == y).astype(float)
    ideal = labels.repeat(atoms_per_class, axis=0)
    identity = np.identity(len(ideal))

    def regress(targets: Array, codes: Array, eta: float) -> Array:
        return np.linalg.solve(codes @ codes.T + eta * identity, codes @ targets.T).T

    factor = np.linalg.cholesky(samples @ samples.T + mu * np.identity(len(samples)))
    inverse = linalg.solve_triangular(factor, np.identity(len(samples)), lower=True)
    white = inverse @ samples
    transform = np.random.default_rng(0).normal(size=(len(ideal), len(samples)))
    codes = transform @ samples
    label_map = regress(ideal, codes, eta1)
    for _ in range(10):
        left, values, right = np.linalg.svd(codes @ white.T, full_matrices=False)
        transform = (left * (values + np.sqrt(values**2 + 2 * mu)) / 2) @ right @ inverse
        system = (1 + penalty) * identity + alpha * label_map.T @ label_map
        codes = np.linalg.solve(system, transform @ samples + alpha * label_map.T @ ideal)
        label_map = regress(ideal, codes, eta1)
    weights = regress(labels, transform @ samples, eta2) @ transform
    return lambda new: np.argmax(new @ weights.T, axis=1)


def by_residual(x: Array, y: Array, encode: Callable[[Array, Array], Array]) -> Predict:
    """SRC, with a coder of unit-length samples over unit-length atoms."""
    atoms = x / np.linalg.norm(x, axis=1, keepdims=True)

    def predict(new: Array) -> Array:
        signals = new / np.linalg.norm(new, axis=1, keepdims=True)
        codes = encode(signals, atoms)
        parts = (codes[:, y == c] @ atoms[y == c] for c in range(y.max() + 1))
        return np.argmin([((signals - part) ** 2).sum(axis=1) for part in parts], axis=0)

    return predict


def mlpack_lars(signals: Array, atoms: Array) -> Array:
    """Its sparse coding program runs LARS on each signal, with one Gram matrix."""
    import mlpack

    model = mlpack.sparse_coding(
        training=atoms[:2], atoms=len(atoms), initial_dictionary=atoms.copy(),
        lambda1=0.01, max_iterations=1, copy_all_inputs=True,
    )["output_model"]  # fmt: skip
    return np.asarray(mlpack.sparse_coding(input_model=model, test=signals)["codes"])


def mlpack_softmax(x: Array, y: Array) -> Predict:
    import mlpack

    model = mlpack.softmax_regression(training=x, labels=y, copy_all_inputs=True)["output_model"]
    return lambda new: mlpack.softmax_regression(input_model=model, test=new)["predictions"]


def standardised(model: Any) -> Any:
    return make_pipeline(preprocessing.StandardScaler(), model)


def tuned_svc(x: Array, y: Array) -> Any:
    """Nine settings, compared by three folds of at most 2,000 rows."""
    rows = np.random.default_rng(0).permutation(len(x))[:2000]
    grid = {"svc__C": [1, 10, 100], "svc__gamma": [size / x.shape[1] for size in (0.25, 1, 4)]}
    folds = model_selection.StratifiedKFold(3, shuffle=True, random_state=0)
    model = standardised(svm.SVC())
    search = model_selection.GridSearchCV(model, grid, cv=folds, refit=False).fit(x[rows], y[rows])
    return model.set_params(**search.best_params_).fit(x, y)


def boosted_trees(x: Array, y: Array) -> Any:
    """LightGBM's defaults, but for a penalty on its leaves, which keeps rare classes stable."""
    import lightgbm

    return lightgbm.LGBMClassifier(verbose=-1, n_jobs=1, reg_lambda=1).fit(x, y)


def fit(peer: str, x: Array, y: Array, setting: int) -> Predict:
    encode = decomposition.sparse_encode
    sparsity = min(30, x.shape[1])
    makers: dict[str, Callable[[], Predict]] = {
        "numpy-lctl": lambda: numpy_lctl(x, y, setting),
        "ridge-cv": lambda: linear_model.RidgeClassifierCV(np.logspace(-5, 2, 22)).fit(x, y).predict,
        "liblinear": lambda: svm.LinearSVC(C=setting).fit(x, y).predict,
        "linear-svc": lambda: svm.LinearSVC().fit(x, y).predict,
        "logistic": lambda: (
            standardised(linear_model.LogisticRegression(max_iter=1000)).fit(x, y).predict
        ),
        "forest": lambda: ensemble.RandomForestClassifier(random_state=0).fit(x, y).predict,
        "lightgbm": lambda: boosted_trees(x, y).predict,
        "tuned-svc": lambda: tuned_svc(x, y).predict,
        "svc": lambda: svm.SVC(C=10).fit(x, y).predict,
        "src-lars": lambda: by_residual(
            x, y, lambda s, d: encode(s, d, algorithm="lasso_lars", alpha=0.01)
        ),
        "src-omp": lambda: by_residual(
            x, y, lambda s, d: encode(s, d, algorithm="omp", n_nonzero_coefs=sparsity)
        ),
        "mlpack-lars": lambda: by_residual(x, y, mlpack_lars),
        "mlpack-softmax": lambda: mlpack_softmax(x, y),
    }
    return makers[peer]()


def samples(folder: Path, part: str) -> Any:
    def array(name: str) -> Any:
        return np.load(folder / f"{part}_{name}.npy")

    if (folder / f"{part}_x.npy").exists():
        return array("x").astype(float)
    arrays = (array("values"), array("columns"), array("starts"))
    return sparse.csr_matrix(arrays, shape=tuple(array("shape")))


def main(folder: Path, peer: str, setting: int) -> None:
    warnings.simplefilter("ignore")
    x, new = samples(folder, "train"), samples(folder, "test")
    classes, y = np.unique(np.load(folder / "train_y.npy"), return_inverse=True)
    fits: list[float] = []
    predictions: list[float] = []
    while len(fits) < 5 and sum(fits + predictions) < 3:
        start = time.perf_counter()
        predict = fit(peer, x, y, setting)
        fits.append(time.perf_counter() - start)
        predicted = classes[predict(new)]
        predictions.append(time.perf_counter() - start - fits[-1])
    accuracy = float(np.mean(predicted == np.load(folder / "test_y.npy")))
    figures = {"accuracy": accuracy, "fit_seconds": min(fits), "predict_seconds": min(predictions)}
    print(json.dumps(figures))


def blas() -> str:
    found = [library for library in threadpool_info() if library["user_api"] == "blas"]
    return "; ".join(
        f"{library['internal_api']} {library['version']}, kernel {library.get('architecture')}"
        for library in found
    )


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print(blas())
    else:
        main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]) if len(sys.argv) > 3 else 0)
