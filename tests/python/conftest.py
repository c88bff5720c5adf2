from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def six(root):
    """A model whose Z is 17.94304."""
    return root / "data/models/six.uai"


@pytest.fixture(scope="session")
def clean():
    rows, columns = np.mgrid[:40, :56]
    return 70 + columns + 60.0 * ((rows - 20) ** 2 + (columns - 25) ** 2 < 150)


@pytest.fixture(scope="session")
def noisy(clean):
    """With noise of sigma 15, and read-only, as a caller's array may be."""
    values = np.rint(clean + 15 * np.random.default_rng(1).standard_normal(clean.shape))
    picture = values.clip(0, 255).astype(np.uint8)
    picture.flags.writeable = False
    return picture
