"""Times every command whole, on one thread, at a tiny size, a usual one, and ten times that.

The times are CPU times. "Call" is the share of the command that the C++ function takes, without
the start and the files, and "sweeps" the share in its sampling loops. Python's time is that of its
function, which reads the same files and writes none. The script needs GNU time, and
`pip install . matplotlib pillow`.
"""

import argparse
import json
import math
import resource
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

import heatbath as hb
from whole_inputs import Inputs, pixels

RUN: dict[str, Any] = {"seed": 1, "threads": 1, "device": "cpu"}
BANANA = "-x^2/2-(y-x^2)^2"


@dataclass
class Row:
    name: str
    sizes: tuple[int, int]  # Tiny and usual.
    words: str  # With {n} for the size, {shape} for a square of it, and the names of Inputs.
    call: Callable[[Inputs], object]
    counts_sites: bool = False  # Whether a sweep is of n sites at one beta.


# fmt: off
ROWS = [
    Row("ising: sites", (64, 250_000), "ising --shape {shape} --beta 0.3 --sweeps 2000",
        lambda x: hb.ising(x.shape, 0.3, sweeps=2000, **RUN), True),
    Row("ising, clusters: sites", (64, 10_000),
        "ising --shape {shape} --beta 0.44 --algorithm swendsen-wang --sweeps 200",
        lambda x: hb.ising(x.shape, 0.44, algorithm="swendsen-wang", sweeps=200, **RUN), True),
    Row("potts, marginals: sites", (64, 40_000),
        "potts --unary {costs} --beta 0.5 --sweeps 500 --marginals out.npy",
        lambda x: hb.potts(unary=np.load(x["costs"]), beta=0.5, sweeps=500, keep_marginals=True,
                           **RUN), True),
    Row("potts, map: sites", (64, 20_000),
        "potts --unary {costs} --beta 0.5 --sweeps 500 --map out.npy",
        lambda x: hb.best_labelling(np.load(x["costs"]), 0.5, sweeps=500, **RUN), True),
    Row("denoise, fast: pixels", (1024, 100_000),
        "denoise {photo} out.png --quality fast --uncertainty out.tif",
        lambda x: hb.denoise(pixels(x["photo"]), quality="fast", **RUN)),
    Row("denoise, two colours, report: pixels", (1024, 1_000_000),
        "denoise {drawing} out.png --report out.html",
        lambda x: hb.denoise(pixels(x["drawing"]), **RUN)),
    Row("denoise, fast: files", (1, 5), "denoise {folder} out --quality fast",
        lambda x: [hb.denoise(pixels(p), quality="fast", **RUN) for p in x["folder"].iterdir()]),
    Row("infer, sparse: spins", (10, 5000), "infer {sparse} --method gibbs",
        lambda x: hb.infer(x["sparse"], method="gibbs", **RUN), True),
    Row("infer, log Z: spins", (10, 5000), "infer {sparse} --method gibbs --task pr --sweeps 500",
        lambda x: hb.infer(x["sparse"], method="gibbs", task="pr", sweeps=500, **RUN), True),
    Row("infer, map: spins", (10, 5000), "infer {sparse} --task map --sweeps 200",
        lambda x: hb.infer(x["sparse"], task="map", sweeps=200, **RUN), True),
    Row("infer, samples: spins", (10, 2000), "infer {sparse} --samples out.csv --report out.html",
        lambda x: hb.infer(x["sparse"], samples=1000, **RUN), True),
    Row("infer, tables: variables", (9, 900), "infer {grid} --output out.MAR",
        lambda x: hb.infer(x["grid"], **RUN), True),
    Row("infer, blocks: variables", (9, 2500),
        "infer {grid} --method gibbs --blocks on --no-tempering --sweeps 50",
        lambda x: hb.infer(x["grid"], method="gibbs", blocks=True, tempering=False, sweeps=50,
                           **RUN), True),
    Row("infer, tempering: spins", (10, 300), "infer {sparse} --method gibbs --beta 6 --sweeps 500",
        lambda x: hb.infer(x["sparse"], method="gibbs", beta=6, sweeps=500, **RUN)),
    Row("infer, exact tree: variables", (10, 30_000), "infer {tree}",
        lambda x: hb.infer(x["tree"], **RUN)),
    Row("infer, exact strip: spins", (24, 600), "infer {strip} --method exact --samples out.npy",
        lambda x: hb.infer(x["strip"], method="exact", samples=1000, **RUN)),
    Row("inspect: spins", (10, 50_000), "inspect {sparse} --report out.html",
        lambda x: hb.inspect(x["sparse"])),
    Row("fit: samples", (100, 20_000), "fit {rows} --structure {hundred} --output out.coo",
        lambda x: hb.fit(x["rows"], x["hundred"], **RUN)),
    Row("fit, pseudo: spins", (10, 1000),
        "fit {columns} --structure {sparse} --method pseudo --output out.coo --report out.html",
        lambda x: hb.fit(x["columns"], x["sparse"], method="pseudo", **RUN)),
    Row("fit, exact: variables", (10, 1000),
        "fit {states} --structure {tree} --method exact --output out.uai",
        lambda x: hb.fit(x["states"], x["tree"], method="exact", **RUN)),
    Row("fit, chains: spins", (10, 100),
        "fit {columns} --structure {sparse} --method chains --output out.coo",
        lambda x: hb.fit(x["columns"], x["sparse"], method="chains", **RUN)),
    Row("mh: steps", (100, 20_000), "mh --target normal --steps {n}",
        lambda x: hb.mh("normal", steps=x.n, **RUN)),
    Row("mh: chains", (4, 50_000), "mh --target normal --steps 1000 --chains {n}",
        lambda x: hb.mh("normal", steps=1000, chains=x.n, **RUN)),
    Row("mh, 32 variables: steps", (100, 1000), "mh --target correlated:0.5,32 --steps {n}",
        lambda x: hb.mh("correlated:0.5,32", steps=x.n, **RUN)),
    Row("mh, typed, CSV, report: draws", (2048, 200_000),
        f"mh --log-density={BANANA} --max-draws {{n}} --output out.csv --report out.html",
        lambda x: hb.mh(log_density=BANANA, max_draws=x.n, **RUN)),
    Row("train: steps", (1, 20), "train {clean} --steps {n} --output out.json",
        lambda x: hb.train([pixels(x["clean"])], steps=x.n, **RUN)),
]
# fmt: on


@dataclass
class Timing:
    seconds: float
    mebibytes: float
    in_call: float
    in_sweeps: float  # NaN where the command gives no rate.


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sweep_seconds(row: Row, n: int, fields: dict[str, Any]) -> float:
    if rate := fields.get("steps_per_ns"):
        updates = fields["warmup"] + fields["steps"]
    elif row.counts_sites and (rate := fields.get("updates_per_ns")):
        updates = (fields.get("warmup", 0) + fields["sweeps"]) * n
    else:
        return math.nan
    return float(1e-9 * fields["chains"] * updates / rate)


def time_command(program: Path, row: Row, inputs: Inputs) -> Timing:
    words = [word.format_map(inputs) for word in row.words.split()]
    words += [f"--{name}={value}" for name, value in RUN.items()]
    # A child of this process would count this one's memory as its own.
    command = ["time", "--quiet", "--format=%M", "--output=peak", str(program), *words, "--json"]
    cpu, start = children_seconds(), time.perf_counter()
    done = subprocess.run(command, cwd=inputs.home, capture_output=True, check=False)
    cpu, wall = children_seconds() - cpu, time.perf_counter() - start
    if done.returncode not in (0, 3):
        raise SystemExit(f"{row.name}: {done.stderr.decode()}")
    fields = json.loads(done.stdout)
    call = sum(each["seconds"] for each in fields.get("files", [fields]))
    peak = int((inputs.home / "peak").read_text()) / 1024
    return Timing(cpu, peak, call / wall, sweep_seconds(row, inputs.n, fields) / wall)


def time_python(row: Row, inputs: Inputs) -> float:
    start = time.process_time()
    row.call(inputs)
    return time.process_time() - start


def measure(program: Path, row: Row, with_python: bool) -> list[Timing]:
    timings, python = [], []
    for n in (*row.sizes, 10 * row.sizes[1]):
        with tempfile.TemporaryDirectory() as home:
            inputs = Inputs(Path(home), n)
            timings.append(time_command(program, row, inputs))
            python.append(time_python(row, inputs) if with_python else math.nan)
    _, usual, large = timings
    cells = [
        f"{row.name}, {row.sizes[1]:,}",
        " / ".join(f"{1e3 * each.seconds:,.0f}" for each in timings),
        " / ".join(f"{1e3 * each:,.1f}" for each in python),
        f"{usual.in_call:.0%} / {large.in_call:.0%}",
        "" if math.isnan(large.in_sweeps) else f"{usual.in_sweeps:.0%} / {large.in_sweeps:.0%}",
        f"{usual.mebibytes:.0f} / {large.mebibytes:.0f}",
        f"{large.seconds / usual.seconds:.1f}",
    ]
    print("|", " | ".join(cells), "|", flush=True)
    return timings


def draw(results: dict[str, list[Timing]], path: Path) -> None:
    figure = Figure(figsize=(9, 1 + 0.24 * len(results)), layout="constrained")
    times, shares = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    names, runs = list(results), list(results.values())
    for size, (label, marker) in enumerate({"tiny": ".", "usual": "o", "ten times": "D"}.items()):
        times.plot([run[size].seconds for run in runs], names, marker, label=label)
    times.set(xscale="log", xlabel="CPU seconds of the command", ylim=(len(names) - 0.4, -0.6))
    times.grid(color="0.9")
    shares.barh(names, [100 * run[2].in_call for run in runs], color="0.75", label="C++ call")
    shares.barh(
        names, [100 * run[2].in_sweeps for run in runs], color="0.3", label="sweeps, if reported"
    )
    shares.set(xlim=(0, 100), xlabel="Per cent of that, at ten times")
    for axes in (times, shares):
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    figure.savefig(path, dpi=100)
    Image.open(path).convert("RGB").quantize(32, Image.Quantize.FASTOCTREE).save(
        path, optimize=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heatbath", type=Path, help="the program")
    parser.add_argument("only", nargs="*", default=[""], help="parts of the names of some rows")
    parser.add_argument("--no-python", action="store_true")
    parser.add_argument("--plot", type=Path, help="a PNG file to draw")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", hb.ConvergenceWarning)
    print("| Command: usual size | ms | Python's ms | Call | Sweeps | MiB | Growth |")
    print("|---" * 7 + "|")
    results = {
        row.name: measure(arguments.heatbath.resolve(), row, not arguments.no_python)
        for row in ROWS
        if any(part in row.name for part in arguments.only)
    }
    if arguments.plot:
        draw(results, arguments.plot)


if __name__ == "__main__":
    main()
