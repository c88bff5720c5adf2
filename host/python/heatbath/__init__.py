"""A sampler for Markov random fields, on SIMD lanes or a CUDA GPU.

    result = heatbath.denoise(picture, seed=1)  # result.mean, result.std

Each function does what the command of its name does, and gives the same bytes for a seed.
`RunOptions` and `Effort` describe the keywords that they share. `heatbath.dimod` has a sampler for
D-Wave's Ocean tools.
"""

from heatbath import _core
from heatbath._densities import find_mode, mh
from heatbath._errors import ConvergenceWarning, Error, InputError
from heatbath._factor_graph import FactorGraph
from heatbath._graphs import fit, infer, inspect
from heatbath._lattices import best_labelling, ising, potts
from heatbath._options import Effort, RunOptions
from heatbath._pictures import denoise, train
from heatbath._results import (
    ChannelNoise,
    Denoised,
    Estimate,
    Fitted,
    Inference,
    IsingResult,
    Labelling,
    MhResult,
    Mode,
    PottsResult,
    QuadraticEnergy,
    Run,
    Sampling,
    Structure,
    Thermodynamics,
    Trained,
    Variable,
)

__version__: str = _core.version

__all__ = [
    "ChannelNoise",
    "ConvergenceWarning",
    "Denoised",
    "Effort",
    "Error",
    "Estimate",
    "FactorGraph",
    "Fitted",
    "Inference",
    "InputError",
    "IsingResult",
    "Labelling",
    "MhResult",
    "Mode",
    "PottsResult",
    "QuadraticEnergy",
    "Run",
    "RunOptions",
    "Sampling",
    "Structure",
    "Thermodynamics",
    "Trained",
    "Variable",
    "best_labelling",
    "denoise",
    "find_mode",
    "fit",
    "infer",
    "inspect",
    "ising",
    "mh",
    "potts",
    "train",
]
