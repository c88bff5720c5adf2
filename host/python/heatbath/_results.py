"""What the functions return. Arrays own the library's memory, and are not copies of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from heatbath._factor_graph import FactorGraph
    from heatbath._inputs import FilePath

Rows: TypeAlias = NDArray[np.float64] | list[NDArray[np.float64]]


@dataclass
class Run:
    """What a run did. `warmup` and `sweeps` are fewer than were asked for if it was cut short."""

    seed: int
    device: Literal["cpu", "cuda"]
    hardware: str
    seconds: float
    chains: int
    warmup: int
    sweeps: int
    ending: Literal["finished", "time_limit", "cancelled"]
    resumed: bool
    resumable: bool


class Judged(Protocol):
    """A result that says whether its chains support it."""

    converged: bool
    run: Run


@dataclass
class Estimate:
    """A mean, its Monte Carlo standard error, the effective sample size, and split R-hat.

    What the run was too short to tell is NaN.
    """

    mean: float
    error: float
    ess: float
    rhat: float


@dataclass
class ChannelNoise:
    """The noise that was found in one channel of a photograph, in the picture's units.

    Attributes:
        by_brightness: Pairs of a brightness and its sigma; empty if that is the same throughout.
        correlation: Between next neighbours; 0 for white noise.
        impulse_rate: The share of salt, pepper and hot pixels.
    """

    channel: str
    sigma: float
    by_brightness: list[tuple[float, float]]
    correlation: float
    impulse_rate: float


@dataclass(eq=False)
class Denoised:
    """The posterior of a clean picture, in the input's units and not rounded.

    Attributes:
        mean: The posterior mean of a photo, or else each pixel's likeliest colour.
        uncertainty: `std` for a photo, or else the probability that each pixel is wrong.
        samples: Draws from a photo's posterior along a first axis, if any were asked for.
        sigma: A photo's noise level. `noise` has it for each channel.
        flip_rate: Binary and labels: the share of pixels that the noise changed.
        coupling: Binary and labels: the Ising J or the Potts beta.
        monte_carlo_error: Of `mean`, root mean square; None if the run was too short to tell.
        converged: Whether that error is small beside the posterior's own spread.
    """

    mean: NDArray[np.float32] = field(repr=False)
    uncertainty: NDArray[np.float32] = field(repr=False)
    samples: NDArray[np.float32] | None = field(repr=False)
    model: Literal["photo", "binary", "labels"]
    sigma: float | None
    noise: list[ChannelNoise]
    flip_rate: float | None
    coupling: float | None
    monte_carlo_error: float | None
    converged: bool
    run: Run

    @property
    def std(self) -> NDArray[np.float32]:
        """The posterior standard deviation of each value of a photo.

        For binary and labels it is that of each pixel's being wrong, from 0 to 0.5.
        """
        if self.model == "photo":
            return self.uncertainty
        return np.asarray(np.sqrt(self.uncertainty * (1 - self.uncertainty)))


@dataclass
class Trained:
    """A prior for `denoise`, as the text of a prior file."""

    text: str = field(repr=False)
    run: Run

    def write(self, path: FilePath) -> None:
        """Writes the file that `denoise` and `heatbath denoise --prior` read."""
        Path(path).write_text(self.text)


@dataclass
class Thermodynamics:
    """A lattice's estimates at one beta, per site. `converged` is about the first two."""

    beta: float
    energy: Estimate
    abs_magnetization: Estimate
    specific_heat: Estimate
    susceptibility: Estimate
    binder: Estimate
    converged: bool


@dataclass(eq=False)
class LatticeResult:
    """What `ising` and `potts` both give.

    Attributes:
        scan: The estimates at each beta. `energy` and the like are those of the first.
        swap_rates: With tempering, the share of swaps taken between betas, from the least up.
    """

    scan: list[Thermodynamics]
    swap_rates: list[float]
    updates_per_ns: float
    converged: bool
    run: Run

    @property
    def energy(self) -> Estimate:
        return self.scan[0].energy

    @property
    def abs_magnetization(self) -> Estimate:
        return self.scan[0].abs_magnetization

    @property
    def specific_heat(self) -> Estimate:
        return self.scan[0].specific_heat

    @property
    def susceptibility(self) -> Estimate:
        return self.scan[0].susceptibility

    @property
    def binder(self) -> Estimate:
        return self.scan[0].binder


@dataclass(eq=False)
class IsingResult(LatticeResult):
    """With `keep_state`, `state` has the final spins of the first beta's first chain."""

    state: NDArray[np.int8] | None = field(repr=False)


@dataclass(eq=False)
class PottsResult(LatticeResult):
    """The state and the marginals are those of the first beta.

    Attributes:
        state: With `keep_state`, the final labels of the first chain.
        marginals: With `keep_marginals`, the probability of each label, which is the last axis.
        marginal_error: The Monte Carlo error of a site's marginals, root mean square.
    """

    state: NDArray[np.uint8] | None = field(repr=False)
    marginals: NDArray[np.float32] | None = field(repr=False)
    marginal_error: float | None


@dataclass(eq=False)
class Labelling:
    """The best labels that annealing found, and their unary costs + beta x their pair costs.

    Attributes:
        converged: False if the run was stopped, or had next to no time.
    """

    labels: NDArray[np.uint8] = field(repr=False)
    cost: float
    updates_per_ns: float
    converged: bool
    run: Run


@dataclass
class Variable(Estimate):
    """One variable's draws, as ArviZ would judge them.

    Attributes:
        quantiles: At 0.05, 0.25, 0.5, 0.75 and 0.95.
        nested_rhat: R-hat between superchains, which suits many short chains.
        heavy_tail: Whether the variance seems not to exist. `mean`, `error` and `sd` are then NaN.
    """

    sd: float
    quantiles: dict[float, float]
    tail_ess: float
    nested_rhat: float
    heavy_tail: bool
    converged: bool


@dataclass(eq=False)
class MhResult:
    """Draws from a density.

    Attributes:
        draws: (chain, draw, variable), with the variables in the order of `variables`.
        thinning: The steps from one draw to the next.
        acceptance: The share of proposals taken, after the warm-up.
        undefined: The proposals whose log density was NaN or infinite.
    """

    draws: NDArray[np.float64] = field(repr=False)
    variables: dict[str, Variable]
    thinning: int
    acceptance: float
    undefined: int
    steps_per_ns: float
    converged: bool
    run: Run

    @property
    def posterior(self) -> dict[str, NDArray[np.float64]]:
        """A (chain, draw) view for each variable, as in `arviz.summary(result.posterior)`."""
        return {name: self.draws[:, :, i] for i, name in enumerate(self.variables)}


@dataclass
class Mode:
    """The greatest density that annealing found. `converged` says that it had stopped rising."""

    point: dict[str, float]
    log_density: float
    converged: bool
    run: Run


@dataclass(eq=False)
class QuadraticEnergy:
    """H(x) = sum of linear[v] x[v] + sum of weights[i] x[u] x[v], with (u, v) = edges[i]."""

    linear: NDArray[np.float64]
    edges: NDArray[np.int32]
    weights: NDArray[np.float64]
    vartype: Literal["spin", "binary"] | None


@dataclass
class Structure:
    """The graph that joins a model's variables where they share a factor.

    Attributes:
        colour_classes: Sets with no neighbours in them, each of which a sweep redraws at once.
        maximal_cliques: None if there are too many to list.
    """

    variables: int
    edges: int
    colour_classes: list[list[int]]
    maximal_cliques: list[list[int]] | None

    @property
    def colours(self) -> int:
        return len(self.colour_classes)


@dataclass
class Sampling:
    """How the chains of `infer` went.

    Attributes:
        error: The standard error of log10 Z, or the mean over variables of their largest.
        rhat: The worst variable's.
        ess: How many equal weights the importance weights are worth.
        hits: How many chains ended with the best weight.
        betas: The tempering ladder, as shares of beta.
        round_trips: The states a chain that came from its hottest rung to its coldest.
    """

    error: float | None
    rhat: float | None
    ess: float | None
    hits: int | None
    betas: list[float]
    swap_rates: list[float]
    round_trips: float
    colours: int
    largest_block: int
    updates_per_ns: float


@dataclass(eq=False)
class Inference:
    """What the task asked for; the rest is None.

    Attributes:
        marginals: `marginals[variable][state]`: one array if all variables have as many states,
            or else a list of arrays.
        errors: Their standard errors, if they were sampled.
        samples: (sample, variable). There are fewer than asked for if the sweeps were too few.
        log10_z: For "pr", and with exact marginals.
        assignment: For "map", with its `log10_weight`, and its `cut` if the model is a Gset file.
        ends: With `keep_ends`, the assignment that each chain ended in: (chain, variable).
        doubt: Why the chains do not support the answer, if they do not.
    """

    method: Literal["exact", "gibbs"]
    marginals: Rows | None = field(repr=False)
    errors: Rows | None = field(repr=False)
    samples: NDArray[np.int32] | None = field(repr=False)
    log10_z: float | None
    assignment: NDArray[np.int32] | None
    log10_weight: float | None
    cut: float | None
    ends: NDArray[np.int32] | None = field(repr=False)
    sampling: Sampling | None
    doubt: str | None
    converged: bool
    run: Run


@dataclass
class Fitted:
    """A model learned from samples.

    Attributes:
        unseen_entries: Table entries that no sample has.
        log_pseudo_likelihood: The mean over samples, in nats. Only "exact" knows `log_likelihood`.
        mismatch: How far fresh chains on the model are from the samples, in standard errors.
        tied: Variables that change only together, which the pseudo-likelihood cannot weigh.
        notes: A line for each thing in the samples that could have been read otherwise.
    """

    model: FactorGraph
    method: Literal["pseudo", "exact", "chains"]
    distinct_samples: int
    weights: int
    unseen_entries: int
    log_pseudo_likelihood: float
    log_likelihood: float | None
    mismatch: float | None
    tied: list[int]
    notes: list[str]
    converged: bool
    run: Run
