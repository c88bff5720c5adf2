"""Runs that stop and resume, in the library and on the command line."""

import dataclasses
import itertools
import json
import resource
import shutil
import signal
import struct
import subprocess
import time
import zlib
from functools import partial
from pathlib import Path

import kill_runs
import numpy as np
import pytest
from program import PROGRAM

import heatbath

pytestmark = pytest.mark.filterwarnings("ignore::heatbath.ConvergenceWarning")

SAMPLES = Path(__file__).parent / "checkpoints"
PREAMBLE = b"heatbath checkpoint\r\n\x1a\n\x01"
HEADER = struct.Struct("<60sHHQQQI")
RANDOM = np.random.default_rng(1)
RING = heatbath.FactorGraph.parse(kill_runs.RING)
COLOURING = heatbath.FactorGraph(
    [3] * 9, [((v, (v + step) % 9), 1 - np.eye(3)) for v in range(9) for step in (1, 2)]
)
COSTS = RANDOM.random((7, 9, 3))

ising = partial(heatbath.ising, (9, 14), [0.3, 0.4], chains=3, warmup=5, keep_state=True)
infer = partial(heatbath.infer, method="gibbs", blocks=False)

JOBS = {
    "tempering": partial(ising, couplings="glass", tempering=True, measure_every=2, sweeps=300),
    "weights": partial(ising, couplings=RANDOM.normal(size=(9, 14, 2)), sweeps=9),
    "clusters": partial(ising, algorithm="swendsen-wang", sweeps=9),
    "marginals": partial(heatbath.potts, beta=1, unary=COSTS, keep_marginals=True, sweeps=20),
    "wide marginals": partial(
        heatbath.potts, (33, 701), beta=1, states=3, keep_marginals=True, chains=1, sweeps=9
    ),
    "labelling": partial(heatbath.best_labelling, COSTS, 1, sweeps=12),
    "mh": partial(heatbath.mh, "correlated:0.9,3", chains=200, steps=9001, max_draws=2000),
    "gibbs": partial(heatbath.mh, "rayleigh:4", proposal="chi-square", gibbs=True, steps=101),
    "mar": partial(infer, RING, samples=40, sweeps=30),
    "tolerance": partial(infer, RING, tolerance=0.05, warmup=20, chains=1024),
    "zeros": partial(infer, COLOURING, warmup=60, sweeps=30),
    "bridges": partial(infer, RING, task="pr", warmup=60, sweeps=70),
    "importance": partial(infer, RING, task="pr", tempering=False, sweeps=70),
    "map": partial(infer, RING, task="map", sweeps=20),
    "trials": partial(infer, COLOURING, task="map", sweeps=20, keep_ends=True),
}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_same(result, other):
    def fixed(pairs):
        return {name: value for name, value in pairs if name not in kill_runs.FIELDS_THAT_VARY}

    np.testing.assert_equal(*(dataclasses.asdict(r, dict_factory=fixed) for r in (result, other)))


@pytest.mark.parametrize("name", JOBS)
def test_runs_cut_short_add_up_to_an_unbroken_one(name):
    """A tiny time limit stops a run after its first sweep or launch."""
    job = partial(JOBS[name], checkpoint="saved")
    assert job(seed=2, time_limit=1e-9).run.ending == "time_limit"
    for threads, simd in itertools.cycle([(1, None), (3, None), (2, "scalar")]):
        limit = 5e-4 if threads == 1 else 1e-9
        result = job(time_limit=limit, threads=threads, simd=simd)
        assert result.run.resumed
        if result.run.ending == "finished":
            break
    whole = JOBS[name](seed=2)
    assert not whole.run.resumed
    assert_same(result, whole)
    assert_same(job(), whole)


@pytest.mark.parametrize(
    ("job", "unit", "first", "then"),
    [
        (JOBS["tempering"], "sweeps", 31, 400),
        (JOBS["marginals"], "sweeps", 20, 300),
        (JOBS["mh"], "steps", 7, 9),
        (JOBS["mh"], "steps", 10, 12),  # The second has fewer slots for draws.
        (JOBS["mh"], "steps", 101, 3000),
    ],
)
def test_more_may_be_asked_of_a_finished_run(job, unit, first, then):
    job = partial(job, warmup=None, seed=3)
    warmup = job(checkpoint="saved", **{unit: first}).run.warmup
    assert_same(job(checkpoint="saved", **{unit: then}), job(warmup=warmup, **{unit: then}))
    with pytest.raises(heatbath.InputError, match=f"it has {then // 2 * 2} {unit}, and only"):
        job(checkpoint="saved", **{unit: first})


def test_more_sweeps_of_a_graph_give_the_same_marginals_and_samples():
    job = partial(JOBS["mar"], warmup=40, seed=3)
    job(checkpoint="saved")
    longer, whole = job(checkpoint="saved", sweeps=99), job(sweeps=99)
    assert longer.run.sweeps == 99
    np.testing.assert_equal((longer.marginals, longer.samples), (whole.marginals, whole.samples))


def test_an_elimination_keeps_its_seed(six):
    job = partial(heatbath.infer, six, samples=50, checkpoint=Path("saved"))
    assert_same(job(), job())


def test_an_exception_from_the_callback_leaves_a_checkpoint():
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        JOBS["clusters"](seed=4, checkpoint="saved", progress=interrupt)
    assert_same(JOBS["clusters"](checkpoint="saved"), JOBS["clusters"](seed=4))


@pytest.mark.parametrize(
    ("first", "then", "words"),
    [
        ("clusters", JOBS["mh"], "job ising, not mh"),
        ("clusters", partial(JOBS["clusters"], seed=2), "seed 1, not 2"),
        ("clusters", partial(JOBS["clusters"], field=0.5), "field 0, not 0.5"),
        ("clusters", partial(JOBS["clusters"], warmup=6), "warmup 5, not 6"),
        ("clusters", partial(heatbath.ising, (14, 9), 0.3), "shape 9,14, not 14,9"),
        ("weights", partial(JOBS["weights"], couplings=np.ones((9, 14, 2))), "couplings"),
        ("marginals", partial(JOBS["marginals"], unary=COSTS[::-1]), "unary"),
        ("labelling", partial(JOBS["labelling"], sweeps=13), "sweeps 12, not 13"),
        ("gibbs", partial(heatbath.mh, "rayleigh:5"), "density rayleigh:4, not rayleigh:5"),
        ("mar", partial(JOBS["mar"], evidence={0: 1}), "model and evidence"),
        ("mar", JOBS["map"], "task mar, not map"),
    ],
)
def test_the_checkpoint_of_another_run_is_refused_and_left(first, then, words):
    JOBS[first](seed=1, checkpoint="saved")
    saved = Path("saved").read_bytes()
    with pytest.raises(heatbath.InputError, match=f"'saved': it is of another run, with {words}"):
        then(checkpoint="saved")
    assert Path("saved").read_bytes() == saved


def test_damage_anywhere_is_refused_and_left():
    JOBS["clusters"](checkpoint="saved")
    good = Path("saved").read_bytes()
    places = [*range(30), *range(30, len(good), 89), len(good) - 1]
    flipped = [good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :] for at in places]
    for bad in [*flipped, *(good[:at] for at in places), good + b"\0"]:
        Path("saved").write_bytes(bad)
        with pytest.raises(heatbath.InputError, match=r"damaged|not a checkpoint|version 5"):
            JOBS["clusters"](checkpoint="saved", sweeps=20)
        assert Path("saved").read_bytes() == bad


def test_what_cannot_resume_takes_no_checkpoint(noisy):
    with pytest.raises(heatbath.InputError, match="cannot be resumed"):
        heatbath.denoise(noisy, checkpoint="saved")
    with pytest.raises(heatbath.InputError, match="folder does not exist"):
        ising(checkpoint="nowhere/saved")
    with pytest.raises(TypeError, match="checkpoint must be a path"):
        ising(checkpoint=1)


def read_pieces():
    """As (name, kind, bytes, total, first, count, values), from the format's description alone."""
    data = Path("saved").read_bytes()
    pieces, at = [], len(PREAMBLE)
    while not data.startswith(b"end\0", at):
        name, kind, size, total, first, count, crc = HEADER.unpack_from(data, at)
        values = data[at + 96 : at + 96 + size * count]
        assert crc == zlib.crc32(values)
        pieces.append((name.rstrip(b"\0"), kind, size, total, first, count, values))
        at += 96 + len(values)
    return pieces


def write_pieces(pieces):
    with Path("saved").open("wb") as file:
        file.write(PREAMBLE)
        for *fields, values in [*pieces, (b"end", ord("u"), 1, len(pieces), 0, 0, b"")]:
            header = HEADER.pack(*fields, zlib.crc32(values))
            file.write(header + struct.pack("<I", zlib.crc32(header)) + values)


def test_an_array_may_come_in_any_pieces():
    JOBS["tempering"](seed=5, checkpoint="saved", sweeps=20)
    thirds = [
        (name, kind, size, total, first + a, b - a, values[a * size : b * size])
        for name, kind, size, total, first, count, values in read_pieces()
        for a, b in itertools.pairwise([0, count // 5, count // 2, count])
    ]
    write_pieces(thirds[::-1])
    assert_same(JOBS["tempering"](checkpoint="saved"), JOBS["tempering"](seed=5))


def test_a_lattice_keeps_the_fold_of_its_checkpoint():
    job = partial(JOBS["tempering"], checkpoint="saved")
    usual = job(seed=6)
    facts = [piece for piece in read_pieces() if piece[0].startswith(b"fact/")]

    def start_with_width(width):
        write_pieces([(*p[:-1], width) if p[0] == b"fact/width" else p for p in facts])

    start_with_width(b"8")
    whole = job()
    assert not np.array_equal(whole.state, usual.state)
    start_with_width(b"8")
    job(sweeps=7)
    assert_same(job(), whole)
    start_with_width(b"3")
    with pytest.raises(heatbath.InputError, match="its fold does not suit its shape"):
        job()


def forge(name, values):
    """Replaces an array, with checksums that hold."""
    new = (values.itemsize, values.size, 0, values.size, values.tobytes())
    pieces = read_pieces()
    assert name in [piece[0] for piece in pieces]
    write_pieces([(*piece[:2], *new) if piece[0] == name else piece for piece in pieces])


def stored(name, kind):
    return next(np.frombuffer(piece[-1], kind) for piece in read_pieces() if piece[0] == name)


@pytest.mark.parametrize(
    ("job", "name", "kind", "change", "blamed"),
    [
        ("zeros", b"tempering/field/words", "u4", lambda words: words + 3, "field/words"),
        ("mar", b"tempering/field/words", "u4", lambda words: words | 2, "field/words"),
        ("mar", b"samples/0/words", "u4", lambda words: words | 2, "0/words"),
        ("mar", b"tempering/field/betas", "f8", lambda betas: np.ones(2**19), "field/words"),
        ("map", b"annealing/field/betas", "f8", lambda betas: np.ones(2), "field/betas"),
        ("mar", b"tempering/tallies/marks", "u8", lambda marks: marks << 20, "it has no"),
        ("marginals", b"lattice/words", "u4", lambda words: words | 3 << 16, "lattice/words"),
        ("clusters", b"lattice/series/batch size", "i8", lambda size: size << 20, "series/draws"),
        ("tempering", b"lattice/swap rounds", "i4", lambda made: made | 2**31 - 1, "swap rounds"),
    ],
)
def test_a_state_that_no_run_could_save_is_refused(job, name, kind, change, blamed):
    JOBS[job](seed=1, checkpoint="saved")
    forge(name, change(stored(name, kind)))
    with pytest.raises(heatbath.InputError, match=blamed):
        JOBS[job](checkpoint="saved")


def test_the_swaps_of_the_longest_run_are_not_damage():
    JOBS["tempering"](seed=1, checkpoint="saved")
    forge(b"lattice/swap rounds", np.array([2 * 10**9], "i4"))
    assert JOBS["tempering"](checkpoint="saved").run.resumed


def test_a_ladder_whose_energies_are_no_numbers_is_given_up():
    job = partial(JOBS["mar"], seed=1, checkpoint="saved")
    job(time_limit=1e-9)
    assert len(stored(b"tempering/field/betas", "f8")) > 1
    forge(b"tempering/field/sums", stored(b"tempering/field/sums", "f8") * np.nan)
    assert job().run.ending == "finished"
    assert list(stored(b"tempering/field/betas", "f8")) == [1]


def command(line, **options):
    return subprocess.run([PROGRAM, *line.split()], capture_output=True, text=True, **options)


@pytest.mark.parametrize("sample", json.loads((SAMPLES / "index.json").read_text()))
def test_the_stored_samples_open(sample):
    """They are never written again. A later format adds samples of its own."""
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    report = json.loads(command(sample["command"] + " --json").stdout)
    assert report["resumed"]
    assert zlib.crc32(Path("out.npy").read_bytes()) == sample["crc"]
    for field, value in sample["report"].items():
        assert report[field] == pytest.approx(value)


def test_killed_runs_resume_to_the_same_bytes(tmp_path):
    kill_runs.check(PROGRAM, 4, tmp_path)


def test_a_full_disk_leaves_the_last_checkpoint():
    line = "ising --shape 64x64 --beta 0.3 --checkpoint saved --sweeps "
    command(line + "500", check=True)
    good = Path("saved").read_bytes()
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (len(good) // 2,) * 2)
    full = command(line + "1000", preexec_fn=limit)
    assert (full.returncode, full.stderr) == (1, "heatbath: cannot write 'saved': File too large\n")
    assert {file.name: file.read_bytes() for file in Path().iterdir()} == {"saved": good}


@pytest.mark.parametrize(
    ("line", "stop"),
    [
        ("ising --shape 512x512 --beta 0.3 --sweeps 1000000000 --state", signal.SIGINT),
        ("mh --target cauchy --steps 999999999 --max-draws 9999 --output", signal.SIGTERM),
        ("infer ring.coo --method gibbs --sweeps 9999999 --chains 4096 --samples", signal.SIGTERM),
    ],
)
def test_a_signal_gives_the_result_so_far(line, stop):
    Path("ring.coo").write_text(kill_runs.RING)
    line += " out.npy --json --checkpoint saved --checkpoint-every 0.01"
    with subprocess.Popen([PROGRAM, *line.split()], stdout=subprocess.PIPE) as process:
        while not Path("saved").exists() and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(stop)
        report = json.load(process.stdout)
    assert process.returncode == 130
    assert report["interrupted"]
    assert report["cut_short"]
    assert np.load("out.npy").size > 0
    resumed = json.loads(command(line + " --time-limit 0.001").stdout)
    assert resumed["seed"] == report["seed"]
    assert resumed["warmup"] > report["warmup"]


def test_a_stopped_normaliser_is_not_replaced_by_an_elimination():
    Path("ring.coo").write_text(kill_runs.RING)
    line = "infer ring.coo --method gibbs --task pr --checkpoint saved --time-limit 1e-6 --json"
    report = json.loads(command(line).stdout)
    assert (report["method"], report["resumable"]) == ("gibbs", True)


def test_a_writer_removes_a_killed_temporary_but_not_one_in_use():
    line = "potts --shape 64x64 --states 3 --beta 0.3 --state out.npy"
    # The state waits in its temporary while this anneals.
    slow = f"{line} --map map.npy --sweeps 999999999 --time-limit 2"
    with subprocess.Popen([PROGRAM, *slow.split()]) as process:
        filled = ["find", ".", "-name", "*.tmp", "-size", "+0"]
        while not (staged := subprocess.run(filled, capture_output=True, text=True).stdout.strip()):
            assert process.poll() is None
        process.send_signal(signal.SIGSTOP)
        command(f"{line} --sweeps 1")
        was_spared = Path(staged).exists()
        process.kill()
    command(f"{line} --sweeps 1")
    assert was_spared
    assert [file.name for file in Path().iterdir()] == ["out.npy"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("infer ring.coo --method gibbs --task map", "before its cold end"),
        ("potts --shape 40x70 --states 3 --beta 1 --map m.npy", "before its cold end"),
        ("ising --shape 64x64 --beta 0.4", "have not settled"),
    ],
)
def test_a_run_that_its_limit_stops_says_to_go_on(line, reason):
    Path("ring.coo").write_text(kill_runs.RING)
    stopped = command(f"{line} --sweeps 9999999 --time-limit 0.2 --checkpoint saved --json")
    assert stopped.returncode == 3
    assert json.loads(stopped.stdout)["resumable"]
    assert reason in stopped.stderr
    assert stopped.stderr.endswith("the run is saved, so give the same command again\n")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ising --shape 4 --beta 1 --checkpoint a.npy --state a.npy", "are the same file"),
        ("ising --shape 4 --beta 1 --checkpoint-every 9", "needs --checkpoint"),
        ("mh --target cauchy --mode --checkpoint a", "cannot be resumed"),
        ("potts --shape 4 --states 2 --beta 1,2 --map a.npy --checkpoint a", "of its own"),
    ],
)
def test_the_command_line_refuses(line, words):
    refused = command(line)
    assert refused.returncode == 2
    assert words in refused.stderr
    assert not any(Path().iterdir())
