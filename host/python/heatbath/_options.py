"""The keywords that the functions share."""

from collections.abc import Callable
from os import PathLike
from typing import Literal, TypedDict


class RunOptions(TypedDict, total=False):
    """Where and how a job runs. Only the seed changes the result, unless the run is cut short.

    Attributes:
        seed: 0 to 2^64 - 1. By default a fresh one is drawn, and reported as `result.run.seed`.
        device: "auto" takes the GPU where it is usable and faster.
        threads: CPU threads; by default those that the process may use.
        simd: The CPU's instruction set; by default its fastest.
        time_limit: Seconds, after which the result so far is returned.
        checkpoint: A file that `ising`, `potts`, `best_labelling`, `mh` and `infer` save their
            state in, and resume from if it exists. Ctrl-C saves too.
        checkpoint_every: Seconds from one save to the next; 300 by default.
        progress: Called with the share done, from 0 to 1, about ten times a second. If it returns
            False, the result so far is returned. What it raises is passed on.
    """

    seed: int | None
    device: Literal["auto", "cpu", "cuda"]
    threads: int | None
    simd: Literal["avx512", "avx2", "neon", "scalar"] | None
    time_limit: float | None
    checkpoint: str | PathLike[str] | None
    checkpoint_every: float | None
    progress: Callable[[float], object] | None


class Effort(RunOptions, total=False):
    """`RunOptions`, and how much to sample. Each model has defaults of its own.

    Attributes:
        chains: Independent chains.
        warmup: Sweeps to discard at the start.
        sweeps: Sweeps after the warm-up; more lower the error.
    """

    chains: int | None
    warmup: int | None
    sweeps: int | None
