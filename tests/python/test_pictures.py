import numpy as np
import pytest

import heatbath


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def test_a_photo_gets_cleaner_and_has_error_bars(clean, noisy):
    result = heatbath.denoise(noisy, seed=1)
    assert (result.model, result.mean.dtype, result.std.dtype) == ("photo", np.float32, np.float32)
    assert rms(result.mean - clean) < 0.4 * rms(noisy - clean)
    assert np.mean(np.abs(result.mean - clean) < 1.645 * result.std) > 0.8
    assert result.sigma == pytest.approx(15, rel=0.1)
    assert [noise.channel for noise in result.noise] == ["grey"]
    assert result.samples is None


def test_a_mask_is_filled_in_with_wider_error_bars(clean, noisy):
    mask = np.zeros(noisy.shape, int, order="F")
    mask[2:8, 40:50] = 256
    result = heatbath.denoise(np.where(mask, 0, noisy), mask=mask, sigma=15, seed=1)
    assert rms((result.mean - clean)[mask > 0]) < 10
    assert result.std[mask > 0].mean() > 1.2 * result.std[2:8, 5:15].mean()


@pytest.mark.parametrize("colours", [1, 3])
def test_alpha_comes_through(noisy, colours):
    picture = np.dstack([noisy, noisy[::-1], noisy[:, ::-1]][:colours])
    result = heatbath.denoise(np.dstack([picture, noisy // 2]), samples=2, seed=1)
    assert np.array_equal(result.mean[..., :-1], heatbath.denoise(picture, seed=1).mean)
    assert np.array_equal(result.mean[..., -1], noisy // 2)
    assert np.array_equal(result.samples[1, ..., -1], noisy // 2)
    assert result.std[..., :-1].all()
    assert not result.std[..., -1].any()


def test_booleans_get_the_binary_model():
    shape = np.zeros((64, 64), bool)
    shape[16:48, 20:50] = True
    result = heatbath.denoise(shape ^ (np.random.default_rng(1).random(shape.shape) < 0.1), seed=1)
    assert result.model == "binary"
    assert result.flip_rate == pytest.approx(0.1, abs=0.02)
    assert np.mean(result.mean != shape) < 0.01
    assert np.allclose(result.std**2, result.uncertainty * (1 - result.uncertainty))


def test_a_trained_prior_is_used_as_it_is_or_from_its_file(clean, noisy, tmp_path):
    prior = heatbath.train([np.tile(clean, (2, 2)).astype(np.uint8)], steps=2, seed=1)
    prior.write(tmp_path / "prior.json")
    own, from_file, usual = (
        heatbath.denoise(noisy, prior=each, seed=1).mean
        for each in (prior, tmp_path / "prior.json", None)
    )
    assert np.array_equal(own, from_file)
    assert not np.array_equal(own, usual)
