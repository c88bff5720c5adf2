"""Threads, signals, callbacks and limits, on jobs that would otherwise take hours."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import heatbath

EDGES = [(u, v) for u in range(26) for v in range(u)]
KNIT = heatbath.FactorGraph.quadratic(np.zeros(26), EDGES, np.full(len(EDGES), 0.01))
PICTURE = np.random.default_rng(1).random((70, 70))

endless_ising = partial(heatbath.ising, (256, 256), 0.3, sweeps=2**24)
ENDLESS = {
    "denoise": partial(heatbath.denoise, PICTURE, sweeps=10**6),
    "train": partial(heatbath.train, [PICTURE], steps=10**6),
    "ising": endless_ising,
    "potts": partial(heatbath.potts, (64, 64), states=3, beta=0.5, sweeps=2**24),
    "mh": partial(heatbath.mh, "normal", steps=10**9, max_draws=10**4),
    "gibbs": partial(heatbath.infer, KNIT, method="gibbs", sweeps=2**24),
    "elimination": partial(heatbath.infer, KNIT, method="exact"),
}


@pytest.mark.parametrize("job", ENDLESS)
def test_ctrl_c_ends_a_job(job):
    """The timer's thread can send the signal only if the job has let go of the GIL."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        ENDLESS[job]()
    signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("job", ENDLESS)
def test_what_progress_raises_is_passed_on(job):
    with pytest.raises(ZeroDivisionError):
        ENDLESS[job](progress=lambda share: 1 / 0)


def test_progress_rises_to_one():
    shares = []
    result = heatbath.ising((32, 32), 0.2, progress=shares.append, seed=1)
    assert shares == sorted(shares)
    assert shares[0] < shares[-1] == 1
    assert result.run.ending == "finished"


@pytest.mark.parametrize("stop", [False, np.False_])
def test_progress_can_cancel(stop):
    assert endless_ising(progress=lambda share: stop).run.ending == "cancelled"


def test_a_result_that_is_in_doubt_warns_at_the_callers_line():
    with pytest.warns(heatbath.ConvergenceWarning, match="time_limit") as caught:
        result = endless_ising(time_limit=1e-6)
    assert caught[0].filename == __file__
    assert (result.converged, result.run.ending) == (False, "time_limit")


def test_jobs_on_several_threads_give_their_own_results():
    def state(seed):
        return heatbath.ising((64, 64), 0.2, sweeps=1000, keep_state=True, seed=seed).state

    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(state, range(8))), [state(seed) for seed in range(8)])


def test_a_fresh_seed_is_reported_and_the_hardware_changes_nothing():
    job = partial(heatbath.ising, (16, 16), 0.1, chains=8, sweeps=3000)
    first = job()
    again = job(seed=first.run.seed, device="cpu", simd="scalar", threads=3)
    assert again.energy == first.energy
    assert again.run.hardware == "scalar, 3 threads"


def test_python_exits_cleanly_under_running_jobs():
    script = """
import threading, time, warnings, heatbath
warnings.simplefilter("ignore")
def work(sweeps):
    while True:
        heatbath.ising((64, 64), 0.3, sweeps=sweeps, progress=lambda share: time.sleep(0.001))
for sweeps in (1, 1, 100, 2**24):
    threading.Thread(target=work, args=[sweeps], daemon=True).start()
time.sleep(0.1)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=False, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, b"")
