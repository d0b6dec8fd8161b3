import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from fca.errors import InputError
from symbols.synthesis import MODELS, PRESETS, Degradation, Kanungo, render, samples
from symbols.synthesis.distortion import distort
from symbols.synthesis.noise import add_noise
from symbols.synthesis.shapes import circle, line

shares = st.floats(0, 1)
seeds = st.integers(0, 2**32)
DISCS = {
    0: [[1]],
    1: [[1]],
    2: [[1, 1], [1, 1]],
    3: [[1, 1, 1]] * 3,
    4: [[0, 1, 1, 0], [1, 1, 1, 1], [1, 1, 1, 1], [0, 1, 1, 0]],
}


def naive_kanungo(image, noise, random):
    ink = image < 128
    draws = random.random(ink.shape)
    flipped = ink.copy()
    for pixel in np.ndindex(ink.shape):
        squared = ((np.argwhere(ink != ink[pixel]) - pixel) ** 2).sum(axis=1).min()
        peak, decay = (noise.alpha0, noise.alpha) if ink[pixel] else (noise.beta0, noise.beta)
        flipped[pixel] ^= draws[pixel] < peak * np.exp(-decay * squared) + noise.eta
    closed = ndimage.binary_closing(np.pad(flipped, 8), DISCS[noise.k])[8:-8, 8:-8]
    return np.where(closed, 0, 255)


@given(
    st.sampled_from(list(MODELS)),
    st.builds(
        Kanungo,
        eta=st.floats(0, 0.1),
        alpha0=shares,
        alpha=st.floats(0, 3),
        beta0=shares,
        beta=st.floats(0, 3),
        k=st.sampled_from(list(DISCS)),
    ),
    seeds,
)
def test_noise_equals_its_definition(name, noise, seed):
    image = render(MODELS[name], 32)
    expected = naive_kanungo(image, noise, np.random.default_rng(seed))
    assert np.array_equal(add_noise(image, noise, np.random.default_rng(seed)), expected)


@pytest.mark.parametrize("size", [32, 64, 128, 256])
def test_noise_leaves_the_drawing_legible_at_any_size(size):
    for name, model in MODELS.items():
        clean, noisy = render(model, size), render(model, size, "noise")
        assert 0.7 < np.corrcoef(clean.ravel(), noisy.ravel())[0, 1] < 1, name


@pytest.mark.parametrize("size", [32, 128])
def test_no_symbol_touches_the_frame(size):
    harshest = Degradation(rotation=180, distortion=0.25, erasure=0.5, stray_lines=5)
    for name, image in samples(per_class=4, degradation=harshest, size=size):
        assert min(image[[0, -1]].min(), image[:, [0, -1]].min()) == 255, name


@pytest.mark.parametrize("preset", PRESETS)
def test_an_image_depends_on_its_seed_name_and_number_alone(preset):
    def draw(names, count, seed):
        return [image.tobytes() for _, image in samples(names, count, preset, seed, size=64)]

    many = draw(["door", "diode"], 3, seed=1)
    assert draw(["diode"], 2, seed=1) == many[3:5]
    assert len({*many, *draw(["diode"], 3, seed=2)}) == (2 if preset == "clean" else 9)


def drawn_bars(degradation):
    """The length and the angle of each of many degraded horizontal lines."""
    for seed in range(100):
        points = np.argwhere(render(line(0, 0, 1, 0), 128, degradation, seed) < 128)
        axis = np.linalg.eigh(np.cov(points.T)).eigenvectors[:, 1]
        yield np.ptp(points @ axis), np.degrees(np.arctan(axis[0] / axis[1]))


def test_turns_and_scales_span_their_ranges():
    lengths, angles = np.transpose(list(drawn_bars(Degradation(rotation=30, min_scale=0.5))))
    assert [angles.min(), angles.max()] == pytest.approx([-30, 30], abs=2)
    assert [lengths.min(), lengths.max()] == pytest.approx([0.44 * 128, 0.88 * 128], abs=2)


def test_distortion_moves_points_by_the_amount_asked_and_keeps_outlines_closed():
    ring, random = circle(0, 0, 0.9), np.random.default_rng(0)
    bent = np.array([distort(ring, 0.05, random).points for _ in range(200)])
    assert np.sqrt(((bent - ring.points) ** 2).sum(axis=-1).mean()) == pytest.approx(0.05, rel=0.1)
    assert bent[:, 0] == pytest.approx(bent[:, -1])


def test_erasure_only_takes_ink_and_stray_lines_only_add_it():
    for name, model in MODELS.items():
        clean = render(model, 64).astype(int)
        erased = render(model, 64, Degradation(erasure=0.25)) - clean
        crossed = render(model, 64, Degradation(stray_lines=2)) - clean
        assert erased.min() == 0 < erased.max(), name
        assert crossed.min() < 0 == crossed.max(), name


@pytest.mark.parametrize(
    ("kind", "setting", "value"),
    [
        (Degradation, "rotation", 360),
        (Degradation, "min_scale", 0),
        (Degradation, "distortion", float("nan")),
        (Degradation, "erasure", 1),
        (Degradation, "stray_lines", -1),
        (Kanungo, "eta", 2),
        (Kanungo, "beta", -1),
    ],
)
def test_a_setting_out_of_range_is_named(kind, setting, value):
    with pytest.raises(InputError, match=f"^{setting} must be"):
        kind(**{setting: value})
