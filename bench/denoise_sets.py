"""Scores `heatbath denoise` on a folder of 8-bit pictures, with the noise not told.

Picture i, in name order, is spoiled with numpy.random.default_rng([AMOUNT, i]), then rounded and
clipped. With the noise `real`, each NAME_real.png is scored against its NAME_mean.png. Other
arguments go to heatbath. Needs NumPy and Pillow.
"""

import argparse
import json
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

Values: TypeAlias = NDArray[np.float64]


def white(clean: Values, sigma: int, random: Generator) -> Values:
    return clean + sigma * random.standard_normal(clean.shape)


def poisson(clean: Values, gain: int, random: Generator) -> Values:
    return white(gain * random.poisson(clean / gain).astype(np.float64), 3, random)


def correlated(clean: Values, sigma: int, random: Generator) -> Values:
    """The mean of 2 x 2 normals, scaled to sigma."""
    noise = random.standard_normal(clean.shape)
    for axis in (0, 1):
        noise += np.roll(noise, 1, axis)
    return clean + sigma * noise / 2


def impulses(clean: Values, percent: int, random: Generator) -> Values:
    ends = 255 * random.integers(2, size=clean.shape)
    return np.where(100 * random.random(clean.shape) < percent, ends, clean)


NOISES: dict[str, Callable[[Values, int, Generator], Values]] = {
    "white": white,
    "poisson": poisson,
    "correlated": correlated,
    "impulses": impulses,
}


def read(path: Path) -> Values:
    return np.asarray(Image.open(path), dtype=np.float64)


def psnr(picture: Values, clean: Values) -> float:
    return float(10 * np.log10(255**2 / max(float(np.mean((picture - clean) ** 2)), 1e-9)))


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def score(program: str, options: list[str], clean: Values, noisy: Values) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        source, result, spread = (Path(folder, name) for name in ("in.png", "out.png", "sd.npy"))
        Image.fromarray(noisy.astype(np.uint8)).save(source)
        command = [program, "denoise", str(source), str(result), "--uncertainty", str(spread)]
        before = cpu_seconds()
        output = subprocess.run([*command, "--json", *options], check=True, stdout=subprocess.PIPE)
        seconds = cpu_seconds() - before
        mean = read(result)
        in_band = np.abs(mean - clean) <= 1.645 * np.load(spread).reshape(mean.shape)
    sigma = json.loads(output.stdout)["sigma"]
    return [psnr(noisy, clean), psnr(mean, clean), sigma, 100 * np.mean(in_band), seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the heatbath program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("noise", choices=[*NOISES, "real"])
    parser.add_argument("amount", type=int, nargs="?", default=25, help="sigma, gain or percent")
    arguments, options = parser.parse_known_args()
    is_real = arguments.noise == "real"
    paths = sorted(arguments.folder.glob("*_mean.png" if is_real else "*.png"))
    if not paths:
        parser.error(f"{arguments.folder} holds no such picture")

    print(f"{'picture':<28}{'noisy':>9}{'PSNR':>9}{'sigma':>9}{'in band':>9}{'CPU s':>9}")
    rows = []
    megapixels = 0.0
    for i, path in enumerate(paths):
        clean = read(path)
        if is_real:
            noisy = read(path.with_name(path.name.replace("_mean", "_real")))
        else:
            random = np.random.default_rng([arguments.amount, i])
            noisy = NOISES[arguments.noise](clean, arguments.amount, random).round().clip(0, 255)
        rows.append(score(arguments.program, options, clean, noisy))
        megapixels += clean.shape[0] * clean.shape[1] / 1e6
        print(f"{path.name:<28}" + "".join(f"{figure:9.2f}" for figure in rows[-1]))
    print(f"{'mean':<28}" + "".join(f"{figure:9.2f}" for figure in np.mean(rows, axis=0)))
    print(f"{sum(row[-1] for row in rows) / megapixels:.2f} CPU s/MP, the program's start included")


if __name__ == "__main__":
    main()
