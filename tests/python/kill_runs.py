"""Kills runs with SIGKILL at random moments, resumes them, and compares with unbroken runs.

python3 tests/python/kill_runs.py build/heatbath --runs 200
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

# Each takes about a fifth of a second.
JOBS = [
    "ising --shape 33x40 --beta 0.3,0.35,0.4 --tempering --couplings glass --sweeps 8000 --state",
    "potts --shape 21x30 --states 3 --beta 0.8 --chains 3 --sweeps 20000 --marginals",
    "mh --log-density=-x^2/2-(y-x^2)^2 --chains 64 --steps 300001 --max-draws 6400 --output",
    "infer ../ring.coo --method gibbs --blocks off --warmup 20000 --sweeps 20000 --samples",
    "ising --shape 12x9x7 --beta 0.22 --algorithm swendsen-wang --sweeps 800 --state",
    "potts --shape 40x50 --states 4 --beta 1 --sweeps 5000 --map",
    "infer ../ring.coo --method gibbs --blocks off --task pr --sweeps 20000 --output",
    "infer ../ring.coo --method gibbs --blocks off --task map --sweeps 100000 --output",
]
RING = "# vartype=SPIN\n" + "".join(
    f"{v} {(v + step) % 24} {1 if v * step % 3 else -1}\n" for v in range(24) for step in (1, 5)
)
FIELDS_THAT_VARY = {"seconds", "updates_per_ns", "steps_per_ns", "hardware", "resumed"}


def finish(line, folder):
    """The output file, the report without its timings, and the whole report."""
    ended = subprocess.run(line, cwd=folder, capture_output=True, check=False)
    assert ended.returncode in (0, 3), ended.stderr
    report = json.loads(ended.stdout)
    fixed = {field: value for field, value in report.items() if field not in FIELDS_THAT_VARY}
    return (folder / "out.npy").read_bytes(), fixed, report


def kill_and_resume(line, folder, seconds, dice):
    """What the kill hit, and the outcome of the run that resumes."""
    line = [*line, "--checkpoint", "saved", "--checkpoint-every", "0.002"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*line, "--threads", "1"], cwd=folder, **quiet) as process:
        while not (folder / "saved").exists() and process.poll() is None:
            time.sleep(0.001)
        time.sleep(dice.uniform(0, seconds))
        process.kill()
    hit = "a write" if any(folder.glob(".*.tmp")) else "the sweeps"
    outcome = finish([*line[:-2], "--threads", str(dice.randint(1, 3))], folder)
    return hit if process.returncode < 0 else "nothing", outcome


def check(program, runs, work):
    """Counts what the kills hit. One that comes after the end of its run is tried again."""
    dice = random.Random(1)
    (work / "ring.coo").write_text(RING)
    hits = Counter()
    for number, job in enumerate(JOBS[:runs]):
        line = [program, *job.split(), "out.npy", "--seed", "1", "--json"]
        whole = finish(line, Path(tempfile.mkdtemp(dir=work)))
        left = len(range(number, runs, len(JOBS)))
        while left > 0:
            folder = Path(tempfile.mkdtemp(dir=work))
            hit, resumed = kill_and_resume(line, folder, whole[2]["seconds"], dice)
            assert resumed[:2] == whole[:2], job
            assert resumed[2]["resumed"]
            hits[hit] += 1
            left -= hit != "nothing"
    return hits


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        counts = check(arguments.program.resolve(), arguments.runs, Path(scratch))
    print(f"All {arguments.runs} resumed to the same bytes. The kills hit: {dict(counts)}")
