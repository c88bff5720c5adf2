"""Long runs at the critical point, where a flaw in the random numbers would show most."""

import argparse
import json
import math
import subprocess
import sys
from pathlib import Path

BETA = math.log(1 + math.sqrt(2)) / 2
TOLERANCES = {"energy": 1e-4, "specific_heat": 1e-2}

# Side, chains and sweeps, which leave an error of under a third of each tolerance.
RUNS = [(8, 1024, 500_000), (16, 1024, 600_000), (32, 256, 2_500_000)]


def log_z(side, beta):
    """Kaufman's formula (1949) for a torus of side x side spins."""
    base = math.cosh(2 * beta) / math.tanh(2 * beta)
    gammas = [2 * beta + math.log(math.tanh(beta))]
    gammas += [math.acosh(base - math.cos(math.pi * k / side)) for k in range(1, 2 * side)]
    products = sum(
        math.prod(2 * function(side * gamma / 2) for gamma in gammas[parity::2])
        for function in (math.cosh, math.sinh)
        for parity in (0, 1)
    )
    return side**2 / 2 * math.log(2 * math.sinh(2 * beta)) + math.log(products / 2)


def exact_values(side, step=2e-5):
    low, middle, high = (log_z(side, BETA + k * step) / side**2 for k in (-1, 0, 1))
    heat = (BETA / step) ** 2 * (low - 2 * middle + high)
    return {"energy": (low - high) / (2 * step), "specific_heat": heat}


def agrees(program, side, chains, sweeps):
    line = f"ising --shape {side}x{side} --beta {BETA} --chains {chains} --sweeps {sweeps}"
    line += f" --warmup {10 * side**2} --measure-every {side // 4} --seed 1 --json"
    report = json.loads(subprocess.check_output([program, *line.split()]))
    is_right = True
    for name, exact in exact_values(side).items():
        mean, error = report[name]["mean"], report[name]["error"]
        off = abs(mean - exact)
        print(f"{side:3} {name:14} {mean:.6f} ± {error:.6f}, exactly {exact:.6f}", flush=True)
        is_right &= off < min(TOLERANCES[name] * abs(exact), 4 * error)
    return is_right


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    program = parser.parse_args().program
    verdicts = [agrees(program, *run) for run in RUNS]
    sys.exit(0 if all(verdicts) else "an estimate is too far from its exact value")
