"""Compares the labelling that heatbath anneals with that of PyMaxflow's alpha-expansion.

Both energies are computed here, from the labels. Both times leave out the reading of files.
Alpha-expansion has one thread, and runs until no move helps. Needs NumPy and PyMaxflow.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from maxflow import fastmin
from numpy.typing import NDArray


@dataclass(frozen=True)
class Smoothness:
    """Labels a and b side by side cost beta x min(|a - b|, cap)."""

    cap: int
    beta: float

    @property
    def pairwise(self) -> str:
        return "potts" if self.cap == 1 else f"linear:{self.cap}"

    def table(self, labels: int) -> NDArray[np.float64]:
        each = np.arange(labels, dtype=np.float64)
        table: NDArray[np.float64] = self.beta * np.abs(each[:, None] - each).clip(max=self.cap)
        return table


SETTINGS = (Smoothness(1, 10), Smoothness(1, 20), Smoothness(2, 10), Smoothness(4, 3))


@dataclass(frozen=True)
class Outcome:
    energy: float
    seconds: float


def energy_of(labels: NDArray[np.int_], unary: NDArray[np.float64], setting: Smoothness) -> float:
    return float(fastmin.energy_of_grid_labeling(unary, setting.table(unary.shape[-1]), labels))


def anneal(command: list[str], unary: NDArray[np.float64], setting: Smoothness) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "labels.npy"
        options = ["--pairwise", setting.pairwise, "--beta", str(setting.beta), "--map", str(path)]
        process = subprocess.run([*command, *options, "--json"], stdout=subprocess.PIPE)
        if process.returncode != 0:
            sys.exit(process.returncode)
        energy = energy_of(np.load(path), unary, setting)
    report = json.loads(process.stdout)
    if not math.isclose(energy, report["map_cost"], rel_tol=1e-6):
        sys.exit(f"heatbath reports a cost of {report['map_cost']}, but its labels cost {energy}")
    return Outcome(energy, report["seconds"])


def expand(unary: NDArray[np.float64], setting: Smoothness) -> Outcome:
    start = time.perf_counter()
    labels = fastmin.aexpansion_grid(unary, setting.table(unary.shape[-1]))
    seconds = time.perf_counter() - start
    return Outcome(energy_of(labels, unary, setting), seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("costs", type=Path, help="a .npy file from examples/stereo.py")
    parser.add_argument("heatbath", help="the program")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for it, such as --threads 1")
    arguments = parser.parse_args()
    unary = np.load(arguments.costs).astype(np.float64)
    command = [arguments.heatbath, "potts", "--unary", str(arguments.costs), *arguments.options]
    if not any(option.startswith("--seed") for option in arguments.options):
        command += ["--seed", "1"]

    print(f"{'pairwise':<10}{'beta':>5}{'heatbath':>12}{'s':>7}{'expansion':>12}{'s':>7}{'gap':>9}")
    for setting in SETTINGS:
        ours, theirs = anneal(command, unary, setting), expand(unary, setting)
        print(
            f"{setting.pairwise:<10}{setting.beta:>5}{ours.energy:>12.1f}{ours.seconds:>7.2f}"
            f"{theirs.energy:>12.1f}{theirs.seconds:>7.2f}{ours.energy / theirs.energy - 1:>+9.2%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
