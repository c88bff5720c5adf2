"""Denoising, and learning a prior for it."""

from collections.abc import Iterable
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from heatbath import _core
from heatbath._errors import InputError, warn_unless_converged
from heatbath._inputs import FilePath, floats, numbers, path_of, require_shape, wrong_type
from heatbath._options import Effort, RunOptions
from heatbath._results import Denoised, Trained


def denoise(
    picture: ArrayLike,
    *,
    sigma: float | None = None,
    quality: Literal["fast", "good", "best"] = "good",
    model: Literal["auto", "photo", "binary", "labels"] = "auto",
    mask: ArrayLike | None = None,
    samples: int = 0,
    prior: Trained | FilePath | None = None,
    **effort: Unpack[Effort],
) -> Denoised:
    """Removes the noise from a picture, and says how sure it is of every value.

    Args:
        picture: (height, width), or with a last axis of grey or RGB and perhaps alpha, which comes
            through untouched. uint8 and uint16 are taken to be clipped at their ends; other types
            may have any range that 7 digits can show. NaN is a missing value.
        sigma: The level of white Gaussian noise, in the picture's units. By default the kind of
            noise and its amounts are inferred.
        quality: How long a photo is sampled.
        model: Noise on a photo, flipped pixels in two colours, or wrong labels in a map.
        mask: (height, width), true where a pixel is missing and is to be filled in.
        samples: How many posterior draws of a photo to return.
        prior: From `train`, or the path of a prior file.
        **effort: seed, device, threads, time_limit, progress, chains, sweeps: see `Effort`.

    Returns:
        `.mean` and `.std` as float32 in the picture's shape and units, and the noise found.
    """
    colours, alpha = _split_alpha("picture", picture)
    if mask is not None:
        mask = np.require(numbers("mask", mask), np.bool_, "C")
        require_shape("mask", mask, colours.shape[:2])
    result = _core.denoise(
        colours,
        sigma=sigma,
        quality=quality,
        model=model,
        mask=mask,
        samples=samples,
        prior=None if prior is None else _text_of(prior),
        **effort,
    )
    if alpha is not None:
        result.mean = _with_alpha(result.mean, alpha)
        if result.model == "photo":
            result.uncertainty = _with_alpha(result.uncertainty, 0)
        if result.samples is not None:
            result.samples = _with_alpha(result.samples, alpha)
    return warn_unless_converged(result, "run again with more sweeps")


def train(
    pictures: Iterable[ArrayLike], *, steps: int | None = None, **run: Unpack[RunOptions]
) -> Trained:
    """Learns a prior for `denoise`.

    Args:
        pictures: Clean ones, of at least 67 pixels a side.
        steps: Gradient steps, for grey and then for colour; 10,000 by default.
        **run: seed, device, threads, time_limit, progress: see `RunOptions`.
    """
    if not isinstance(pictures, Iterable):
        raise wrong_type("pictures", pictures, "a list of arrays")
    arrays = [_split_alpha(f"pictures[{i}]", each)[0] for i, each in enumerate(pictures)]
    return _core.train(arrays, steps=steps, **run)


def _split_alpha(name: str, picture: ArrayLike) -> tuple[NDArray[Any], NDArray[Any] | None]:
    array = numbers(name, picture)
    if array.ndim not in (2, 3) or array.shape[2:] > (4,) or array.size == 0:
        raise InputError(
            f"{name} must have the shape (height, width), or (height, width, channels) with up to "
            f"4 channels, not {array.shape}"
        )
    if array.shape[0] * array.shape[1] > _core.MAX_PIXELS:
        raise InputError(f"{name} may have {_core.MAX_PIXELS} pixels, not {array.shape[:2]}")
    if not np.can_cast(array.dtype, np.float32):
        array = floats(name, array)
    if array.shape[2:] in ((2,), (4,)):
        return array[:, :, :-1], array[:, :, -1]
    return array, None


def _with_alpha(colours: NDArray[np.float32], alpha: ArrayLike) -> NDArray[np.float32]:
    whole = np.empty((*colours.shape[:-1], colours.shape[-1] + 1), np.float32)
    whole[..., :-1] = colours
    whole[..., -1] = alpha
    return whole


def _text_of(prior: Trained | FilePath) -> bytes:
    if isinstance(prior, Trained):
        return prior.text.encode()
    return path_of("prior", prior, "the result of train() or a path").read_bytes()
