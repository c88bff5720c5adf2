"""Times heatbath beside dwave-samplers' annealer, each on one core, in one run.

First comes the rate on a sparse spin glass at a fixed temperature. Then each Gset file gets equal
time from both: dwave-samplers spends it on one long anneal, which suits it best.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler

NODES, DEGREE, CHAINS = 5000, 15, 64

Couplings = dict[tuple[int, int], float]


def anneal(couplings: Couplings, **options: object) -> tuple[float, float]:
    """The least energy, and the seconds without the set-up."""
    model = dimod.BQM.from_ising({}, couplings)
    samples = SimulatedAnnealingSampler().sample(model, seed=1, **options)
    return samples.first.energy, 1e-9 * samples.info["timing"]["sampling_ns"]


def infer(command: list[str], *options: object) -> dict[str, Any]:
    words = [*command, "--method", "gibbs", "--threads", "1", "--json", *map(str, options)]
    return dict(json.loads(subprocess.run(words, capture_output=True, check=False).stdout))


def compare_rates(command: list[str]) -> None:
    random = np.random.default_rng(1)
    pairs = np.sort(random.integers(NODES, size=(NODES * DEGREE // 2, 2)))
    couplings = {(int(u), int(v)): random.uniform(-0.5, 0.5) for u, v in pairs if u != v}
    sweeps = 100
    _, seconds = anneal(couplings, num_reads=CHAINS, num_sweeps=sweeps, beta_range=(1, 1))
    peer = 1e-9 * NODES * CHAINS * sweeps / seconds
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "glass.coo"
        terms = (f"{u} {v} {weight}\n" for (u, v), weight in couplings.items())
        path.write_text("# vartype=SPIN\n" + "".join(terms))
        start = time.perf_counter()
        result = infer(command, path, "--no-tempering", "--chains", CHAINS, "--sweeps", 3000)
        wall = time.perf_counter() - start
    own = result["updates_per_ns"]
    whole = 1e-9 * NODES * CHAINS * (result["warmup"] + result["sweeps"]) / wall
    print(f"updates/ns: dwave-samplers {peer:.3f}, heatbath {own:.2f} ({own / peer:.0f} times),")
    print(f"or {whole:.2f} with starting, reading and writing")


def compare_cuts(command: list[str], path: Path, seconds: float) -> None:
    rows = (line.split() for line in path.read_text().splitlines()[1:] if line.strip())
    couplings = {(int(u), int(v)): float(weight) for u, v, weight in rows}
    sweeps, spent = 1000, 0.0
    while spent < 0.9 * seconds:
        energy, spent = anneal(couplings, num_sweeps=sweeps)
        sweeps = int(sweeps * min(seconds / spent, 30))
    peer = (sum(couplings.values()) - energy) / 2
    own = infer(command, path, "--task", "map", "--seed", 1, "--time-limit", seconds)["cut"]
    print(f"{path.stem}: dwave-samplers {peer:.0f} in {spent:.1f} s, heatbath {own:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heatbath", help="the program")
    parser.add_argument("graphs", nargs="*", type=Path, help="Gset files")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--simd")
    arguments = parser.parse_args()
    command = [arguments.heatbath, "infer", *(["--simd", arguments.simd] if arguments.simd else [])]
    compare_rates(command)
    for path in arguments.graphs:
        compare_cuts(command, path, arguments.seconds)


if __name__ == "__main__":
    main()
