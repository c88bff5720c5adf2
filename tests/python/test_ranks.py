"""The command line under mpirun, on one machine: shared memory and loopback only."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from kill_runs import FIELDS_THAT_VARY, RING
from program import PROGRAM

MPIRUN = [
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--quiet"),
    *("--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"),
    *("--mca", "mpi_yield_when_idle", "1", "--mca", "odls_base_sigkill_timeout", "0"),
]
GLASS = "ising --shape 75x101 --beta 0.5,0.51 --couplings glass --tempering --warmup 4 --state"
BANANA = "mh --log-density=-x^2/2-(y-x^2)^2 --chains 600 --warmup 20 --max-draws 6000 --output"
SCAN = "potts --shape 9x7 --states 3 --beta 1,0.8,0.9 --algorithm swendsen-wang --warmup 4 --state"
GRAPH = "infer ring.coo --method gibbs --blocks off --chains 300 --warmup 300"
ENDLESS = "ising --shape 512x512 --beta 0.3 --chains 1 --sweeps 9999999 --checkpoint saved --json"


@pytest.fixture(autouse=True)
def in_a_folder_with_models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Open MPI looks up the machine's name, which takes seconds where /etc/hosts lacks it.
    monkeypatch.setenv("RES_OPTIONS", "attempts:0")
    Path("ring.coo").write_text(RING)
    random = np.random.default_rng(1)
    np.save("bonds.npy", random.normal(size=(23, 10, 37, 3)))
    costs = random.random((41, 70, 3))
    np.save("costs.npy", costs)
    costs[35, 69, 0] = np.nan
    np.save("bad.npy", costs)


def start(ranks, line):
    launcher = [*MPIRUN, "-n", str(ranks)] if ranks > 1 else []
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*launcher, PROGRAM, *line.split()], **pipes)


def end(process):
    """The exit status, standard output, and heatbath's lines on standard error."""
    try:
        output, errors = process.communicate(timeout=60)
    finally:
        process.terminate()
    return process.returncode, output, [x for x in errors.splitlines() if x.startswith("heatbath")]


def outcome(ranks, line, more):
    """All that must not depend on the ranks. Two reports would not be JSON."""
    Path("out.npy").unlink(missing_ok=True)
    status, output, errors = end(start(ranks, f"{line} out.npy --json {more}"))
    assert status in (0, 3), errors
    report = {key: x for key, x in json.loads(output).items() if key not in FIELDS_THAT_VARY}
    return Path("out.npy").read_bytes(), report, status, errors


@pytest.mark.parametrize(
    ("line", "all_ranks"),
    [
        (GLASS, [2, 3, 4]),
        ("ising --shape 23x10x37 --beta 0.3 --couplings bonds.npy --chains 1 --state", [3]),
        (
            "ising --shape 2048x1030 --beta 0.44 --couplings glass --field 0.01 --chains 2 --state",
            [2],
        ),
        ("potts --unary costs.npy --beta 1 --neighbours 8 --chains 1 --state", [4]),
        ("potts --unary costs.npy --beta 1 --chains 1 --marginals", [3]),
        ("potts --shape 300x200 --states 3 --beta 1,0.9 --chains 7 --marginals", [3]),
        ("potts --unary costs.npy --beta 1 --chains 1 --map", [2]),
        ("potts --shape 300x200 --states 3 --beta 1 --chains 3 --map", [2]),
        ("ising --shape 50 --beta 0.5,0.2,0.3,0.4 --start random --chains 20 --state", [3]),
        ("infer ring.coo --method gibbs --blocks on --task map --chains 40 --output", [2]),
        (GRAPH + " --task pr --output", [3]),
    ],
)
def test_ranks_give_the_bytes_of_one_process(line, all_ranks):
    alone = outcome(1, line, "--seed 1 --sweeps 20")
    for ranks in all_ranks:
        assert outcome(ranks, line, "--seed 1 --sweeps 20") == alone


@pytest.mark.parametrize(
    ("line", "length"),
    [
        (GLASS, "--sweeps"),
        (SCAN, "--sweeps"),
        ("potts --unary costs.npy --beta 1 --chains 40 --warmup 4 --marginals", "--sweeps"),
        (BANANA, "--steps"),
        (GRAPH + " --samples", "--sweeps"),
    ],
)
def test_a_checkpoint_of_two_ranks_resumes_on_three(line, length):
    seed = outcome(2, line, f"{length} 20 --checkpoint saved")[1]["seed"]
    resumed = outcome(3, line, f"{length} 41 --checkpoint saved")
    outcome(1, line, f"{length} 20 --checkpoint alone --seed {seed}")
    assert resumed == outcome(1, line, f"{length} 41 --checkpoint alone")
    assert resumed == outcome(1, line, f"{length} 41 --checkpoint saved")


def test_a_time_limit_ends_all_ranks_at_one_sweep():
    line = "ising --shape 300x300 --beta 0.3 --chains 1 --seed 1 --state"
    state, report, *_ = outcome(3, line, "--sweeps 9999999 --time-limit 0.1")
    assert report["cut_short"]
    assert state == outcome(1, line, "--warmup {warmup} --sweeps {sweeps}".format(**report))[0]


def test_a_single_task_may_run_several_commands():
    twice = f"for n in 1 2; do {PROGRAM} inspect ring.coo --json; done"
    output = subprocess.check_output([*MPIRUN, "-n", "1", "sh", "-ec", twice], timeout=60)
    assert output.count(b'"variables"') == 2


@pytest.mark.parametrize("kind", ["<f4", ">f8", "u1", "<u2", "i1"])
def test_ranks_read_arrays_of_any_type_and_order(kind):
    np.save("costs.npy", np.asfortranarray((5 * np.load("costs.npy")).astype(kind)))
    job = ("potts --unary costs.npy --beta 1 --chains 1 --state", "--seed 1 --sweeps 2")
    assert outcome(2, *job) == outcome(1, *job)


def signal_one_rank(stop):
    process = start(2, ENDLESS + " --checkpoint-every 0.01")
    while not Path("saved").exists() and process.poll() is None:
        time.sleep(0.005)
    ranks = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    os.kill(int(ranks[-1]), stop)
    return end(process)


def test_one_interrupted_rank_stops_them_all():
    status, output, _ = signal_one_rank(signal.SIGTERM)
    assert status == 130
    assert json.loads(output)["interrupted"]


def test_a_killed_rank_ends_the_job_and_leaves_a_checkpoint():
    assert signal_one_rank(signal.SIGKILL)[0] == 128 + signal.SIGKILL
    assert json.loads(end(start(1, ENDLESS + " --time-limit 0.001"))[1])["resumed"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("potts --unary bad.npy --beta 1 --chains 1", "rank 1: the unary cost of label 0"),
        ("inspect ring.coo", "rank 0: 'inspect' cannot be shared among ranks"),
        ("infer ring.coo", "exact elimination cannot be shared"),
        (
            "potts --shape 5000 --states 3 --beta 1,2 --chains 1 --sweeps 999999999 --map out.npy",
            "cannot be shared among 2 ranks",
        ),
        ("ising --shape 64x64 --beta 1 --chains 1 --algorithm swendsen-wang", "the most is 1"),
        ("mh --target cauchy --chains 128", "2 ranks need more than 128 chains"),
    ],
)
def test_a_failure_ends_the_job_with_one_error(line, words):
    status, output, errors = end(start(2, line))
    assert (status, output, len(errors)) == (2, "", 1)
    assert words in errors[0]


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("--couplings up.npy", "--couplings down.npy", "differ in their couplings"),
        ("--field 0.1", "--field 0.2", "differ in their field"),
        ("--checkpoint early", "--checkpoint late", "differ in their checkpoints"),
    ],
)
def test_ranks_that_hold_different_runs_are_refused(first, second, words):
    line = "ising --shape 256x256 --beta 0.3 --chains 1 --seed 1 --warmup 2 --sweeps"
    np.save("up.npy", np.ones((256, 256, 2)))
    np.save("down.npy", -np.ones((256, 256, 2)))
    end(start(1, f"{line} 10 --checkpoint early"))
    end(start(1, f"{line} 20 --checkpoint late"))
    status, output, errors = end(start(2, f"{line} 50 {first} : -n 1 {PROGRAM} {line} 50 {second}"))
    assert (status, output, len(errors)) == (2, "", 1)
    assert words in errors[0]
