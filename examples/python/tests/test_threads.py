import multiprocessing
import signal
import threading

import discern
import numpy as np
import pytest


def test_other_threads_run_during_a_fit_and_ctrl_c_stops_it(clouds):
    """The fit would take hours, and the timer needs the GIL to send its signal."""
    model = discern.LCTL(max_iterations=2_000_000_000, tolerance=0)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs ignore it.
    try:
        with pytest.raises(KeyboardInterrupt):
            model.fit(*clouds)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert not hasattr(model, "classes_")


def fit_on_threads():
    X = np.random.default_rng(0).normal(size=(3000, 300))
    assert discern.Ridge().fit(X, X[:, 0] > 0).score(X, X[:, 0] > 0) > 0.9


@pytest.mark.filterwarnings("ignore:This process")
def test_a_forked_child_can_fit():
    fit_on_threads()
    child = multiprocessing.get_context("fork").Process(target=fit_on_threads)
    child.start()
    child.join(60)
    status = child.exitcode
    child.kill()
    assert status == 0
