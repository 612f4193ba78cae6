import signal
import threading

import discern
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
