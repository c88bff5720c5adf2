"""The inputs of whole_commands.py, each made from a seed and a size."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import heatbath as hb

Array = NDArray[Any]


def random() -> np.random.Generator:
    return np.random.default_rng(1)


def square(n: int) -> tuple[int, int]:
    return math.isqrt(n), n // math.isqrt(n)


def pixels(path: Path) -> Array:
    return np.asarray(Image.open(path))


def grid_edges(shape: tuple[int, int]) -> Array:
    sites = np.arange(math.prod(shape)).reshape(shape)
    pairs = [(sites[:, :-1], sites[:, 1:]), (sites[:-1], sites[1:])]
    return np.concatenate([np.stack(pair, axis=-1).reshape(-1, 2) for pair in pairs])


def spins(n: int, edges: Array) -> hb.FactorGraph:
    """So weakly tied that plain chains mix at every size."""
    weights = random().uniform(-0.1, 0.1, n + len(edges))
    return hb.FactorGraph.quadratic(weights[:n], edges, weights[n:])


def sparse(n: int) -> hb.FactorGraph:
    """A random graph of mean degree 6."""
    edges = random().integers(n, size=(3 * n, 2))
    return spins(n, edges[edges[:, 0] != edges[:, 1]])


def tables(n: int, edges: Array) -> hb.FactorGraph:
    weights = random().uniform(1, 1.4, (len(edges), 3, 3))
    return hb.FactorGraph([3] * n, zip(edges.tolist(), weights, strict=True))


def tree(n: int) -> hb.FactorGraph:
    children = np.arange(1, n)
    return tables(n, np.stack([random().integers(children), children], axis=1))


def draws(model: hb.FactorGraph, count: int) -> Array:
    return np.asarray(hb.infer(model, method="gibbs", samples=count, seed=1, threads=1).samples)


def scene(n: int) -> Array:
    """Waves and their edges, from 0.2 to 0.8."""
    y, x = np.indices(square(n))
    waves = np.sin(x / 17 + 3 * np.sin(y / 41)) * np.cos(y / 23)
    return np.asarray(0.5 + 0.15 * waves + 0.15 * np.sign(waves - 0.1))


def photo(n: int) -> Array:
    return random().normal(scene(n), 0.06)


def drawing(n: int) -> Array:
    return np.asarray((scene(n) > 0.5) ^ (random().random(square(n)) < 0.1))


MAKERS: dict[str, tuple[str, Callable[[int], Any]]] = {
    "sparse": (".coo", sparse),
    "hundred": (".coo", lambda _: sparse(100)),
    "strip": (".coo", lambda n: spins(n, grid_edges((n // 12, 12)))),
    "grid": (".uai", lambda n: tables(math.prod(square(n)), grid_edges(square(n)))),
    "tree": (".uai", tree),
    "rows": (".csv", lambda n: draws(sparse(100), n)),
    "columns": (".npy", lambda n: draws(sparse(n), 2000)),
    "states": (".npy", lambda n: draws(tree(n), 2000)),
    "costs": (".npy", lambda n: 3 * random().random((*square(n), 8), np.float32)),
    "photo": (".png", photo),
    "drawing": (".png", drawing),
    "clean": (".png", lambda _: scene(200 * 200)),
    "folder": ("", lambda n: [photo(100 * 100)] * n),
}


def write(path: Path, made: Any) -> None:  # noqa: ANN401
    if path.suffix == ".npy":
        np.save(path, made)
    elif path.suffix == ".csv":
        np.savetxt(path, made, "%d", ",")
    elif path.suffix == ".png":
        Image.fromarray((255 * made.clip(0, 1)).astype(np.uint8)).save(path, compress_level=1)
    elif path.suffix:
        path.write_text(made.text())
    else:
        path.mkdir()
        for i, picture in enumerate(made):
            write(path / f"{i}.png", picture)


class Inputs(dict[str, Any]):
    """The files of one size, each written when it is first named."""

    def __init__(self, home: Path, n: int) -> None:
        self.home, self.n, self.shape = home, n, square(n)
        super().__init__(n=n, shape="x".join(map(str, self.shape)))

    def __missing__(self, name: str) -> Path:
        suffix, make = MAKERS[name]
        path = self[name] = self.home / (name + suffix)
        write(path, make(self.n))
        return path
