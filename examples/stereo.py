"""Turns a rectified stereo pair into the unary costs of each pixel's disparity.

    python examples/stereo.py left.png right.png costs.npy
    heatbath potts --unary costs.npy --pairwise linear:2 --beta 10 --map disparity.png

The grey level of disparity.png is then the disparity of the left picture, in pixels.
Needs NumPy and Pillow.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

# Out of 255. The cap keeps a pixel that one camera cannot see from outvoting its neighbours.
GREATEST_COST = 20
MAX_LABELS = 256


def read_colours(path: Path) -> NDArray[np.float32]:
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB"), dtype=np.float32)


def matching_costs(
    left: NDArray[np.float32], right: NDArray[np.float32], disparities: int
) -> NDArray[np.float32]:
    """costs[y, x, d] is the mean absolute difference of left[y, x] and right[y, x - d], capped."""
    height, width, _ = left.shape
    costs = np.full((height, width, disparities), GREATEST_COST, dtype=np.float32)
    for d in range(min(disparities, width)):
        difference = np.abs(left[:, d:] - right[:, : width - d]).mean(axis=2)
        costs[:, d:, d] = np.minimum(difference, GREATEST_COST)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("left", type=Path, help="the left picture, in 8 bits")
    parser.add_argument("right", type=Path, help="the right picture, of the same size")
    parser.add_argument("costs", type=Path, help="the .npy file to write")
    parser.add_argument("--disparities", type=int, default=16, help="how many (default: 16)")
    arguments = parser.parse_args()
    if not 2 <= arguments.disparities <= MAX_LABELS:
        parser.error(f"--disparities must be from 2 to {MAX_LABELS}")

    try:
        left, right = read_colours(arguments.left), read_colours(arguments.right)
        if left.shape != right.shape:
            parser.error("the pictures differ in size")
        np.save(arguments.costs, matching_costs(left, right, arguments.disparities))
    except OSError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
