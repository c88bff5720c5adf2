"""Metropolis-Hastings chains on any density that can be written down."""

from collections.abc import Sequence
from typing import Unpack

from numpy.typing import ArrayLike

from heatbath import _core
from heatbath._errors import warn_unless_converged
from heatbath._options import RunOptions
from heatbath._results import MhResult, Mode


def mh(
    target: str | None = None,
    *,
    log_density: str | None = None,
    variables: Sequence[str] | None = None,
    proposal: str = "adapted",
    gibbs: bool = False,
    start: ArrayLike | None = None,
    chains: int | None = None,
    warmup: int | None = None,
    steps: int | None = None,
    max_draws: int | None = None,
    **run: Unpack[RunOptions],
) -> MhResult:
    """Samples a named density, or one given as an expression.

    Args:
        target: "cauchy:LOCATION,SCALE", "rayleigh:SIGMA", "normal:MEAN,SD",
            "correlated:RHO,VARIABLES" or "mixture:MEAN,SD,MEAN,SD,WEIGHT".
        log_density: In place of that, an expression in up to 32 variables, such as
            "-(x^2 + y^2)/2". It is compiled for the device, so it cannot be a Python function.
        variables: Their names and order; by default alphabetical.
        proposal: "adapted", "uniform:HALF_WIDTH", "normal:SD", "log-normal:SD" or "chi-square".
        gibbs: Update one variable at a time.
        start: Where every chain starts. By default the starts are dispersed.
        chains: 2,048 by default.
        warmup: Steps to discard at the start.
        steps: Steps after the warm-up; 20,000 by default.
        max_draws: Thin to this many draws over all chains; by default up to 2^20.
        **run: seed, device, threads, time_limit, progress: see `RunOptions`.

    Returns:
        The draws, each variable's diagnostics, and `.posterior`, which ArviZ takes as it is.
    """
    result = _core.mh(
        target=target,
        log_density=log_density,
        variables=variables,
        proposal=proposal,
        gibbs=gibbs,
        start=start,
        chains=chains,
        warmup=warmup,
        steps=steps,
        max_draws=max_draws,
        **run,
    )
    return warn_unless_converged(result, "run again with more steps, or with another proposal")


def find_mode(
    target: str | None = None,
    *,
    log_density: str | None = None,
    variables: Sequence[str] | None = None,
    start: ArrayLike | None = None,
    chains: int | None = None,
    steps: int | None = None,
    **run: Unpack[RunOptions],
) -> Mode:
    """Anneals to the greatest density, as `heatbath mh --mode` does.

    The arguments are those of `mh`. The chains are separate tries, and the steps the length of
    their schedule.
    """
    result = _core.find_mode(
        target=target,
        log_density=log_density,
        variables=variables,
        start=start,
        chains=chains,
        steps=steps,
        **run,
    )
    return warn_unless_converged(result, "the density may have no peak, or need more steps")
