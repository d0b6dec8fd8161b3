import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import map_coordinates
from skimage.feature import graycomatrix, graycoprops, local_binary_pattern
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import SVC

from fca.errors import InputError
from symbols import labelled_images
from symbols.texture import LBP, SIFT, CompletedLBP, Cooccurrence, DenseSIFT, FilterCovariance
from symbols.texture.cooccurrence import OFFSETS, haralick, matrices
from symbols.texture.patterns import codes


def noise(seed, shape=(30, 41), levels=256):
    return np.random.default_rng(seed).integers(levels, size=shape, dtype=np.uint8)


@settings(max_examples=20)
@given(st.integers(0, 99), st.sampled_from([2, 5, 256]), st.sampled_from([None, 1.37, 60.1]))
def test_codes_match_a_naive_version(seed, levels, contrast):
    image = noise(seed, levels=levels).astype(float)
    for count, radius in [(8, 1), (16, 2), (8, 7)]:
        inner = np.s_[..., radius + 1 : -radius - 1, radius + 1 : -radius - 1]
        y, x = np.indices(image.shape)[inner]
        ring = [
            map_coordinates(image, [y - radius * np.sin(a), x + radius * np.cos(a)], order=1)
            for a in 2 * np.pi * np.arange(count) / count
        ]
        differences = ring - image[inner]
        bits = differences >= -1e-4 if contrast is None else abs(differences) >= contrast
        changes = (bits != np.roll(bits, 1, axis=0)).sum(axis=0)
        expected = np.where(changes <= 2, bits.sum(axis=0), count + 1)
        assert (codes(image.astype(np.float32), count, radius, contrast) == expected).all()


def test_codes_are_those_of_scikit_image():
    image = noise(0, (99, 99))
    expected = local_binary_pattern(image, 16, 2, "uniform")[3:-3, 3:-3]
    assert (codes(image.astype(np.float32), 16, 2) == expected).mean() > 0.999


def test_lbp_ignores_quarter_turns_and_brightness():
    image = noise(1, levels=200)
    first, *others = LBP().transform([image, np.rot90(image), image + 50])
    assert all(other == pytest.approx(first) for other in others)


@pytest.mark.parametrize("seed", range(3))
def test_cooccurrence_matches_scikit_image_and_the_definitions(seed):
    image = np.sort(noise(seed), axis=1) // 2 + noise(seed + 9, levels=60)
    rows = Cooccurrence().transform([image]).reshape(10, 14)
    for (down, right), found in zip(OFFSETS, rows, strict=True):
        peer = graycomatrix(image // 8, [down + right], [np.pi / 2 * bool(down)], 32, True, True)
        names = {"ASM": 0, "contrast": 1, "correlation": 2, "variance": 3, "homogeneity": 4}
        for name, place in (names | {"entropy": 8}).items():
            assert found[place] == pytest.approx(graycoprops(peer, name).item(), rel=1e-5)
        used = np.flatnonzero(peer.sum(axis=(1, 2, 3)))
        p = peer[used[:, None], used, 0, 0]
        tones, sums = p.sum(axis=1), used[:, None] + used
        assert found[5] == pytest.approx((p * sums).sum())
        assert found[6] == pytest.approx((p * (sums - found[5]) ** 2).sum())
        cross = -(p * np.log(np.outer(tones, tones))).sum()
        assert found[11] == pytest.approx((found[8] - cross) / -(tones @ np.log(tones)), rel=1e-4)
        q = (p / tones[:, None]) @ (p / tones).T
        assert found[13] ** 2 == pytest.approx(np.sort(np.linalg.eigvals(q).real)[-2], rel=1e-4)


def test_stripes_are_perfectly_correlated():
    across, down = haralick(matrices(np.tile(np.uint8([0, 255]), (30, 15))))[:2]
    assert (across[2], down[2], across[13]) == pytest.approx((-1, 1, 1))


@pytest.mark.parametrize(
    ("kind", "length"),
    [
        *[(LBP, 28), (Cooccurrence, 140), (SIFT, 128), (DenseSIFT, 128)],
        *[(CompletedLBP, 800), (FilterCovariance, 464)],
    ],
)
def test_lengths_on_noisy_blank_and_colour_images(kind, length):
    rows = kind().fit_transform([noise(0), np.full((24, 24), 200), noise(0, (60, 50, 3))])
    assert rows.shape == (3, length) == (3, len(kind().get_feature_names_out()))
    assert np.isfinite(rows).all()
    with pytest.raises(InputError, match="Image 0 has 23 × 40 pixels"):
        kind().transform([noise(0, (40, 23))])


def test_in_a_pipeline(datasets):
    images, labels = labelled_images(datasets / "textures" / "classes")
    pipeline = make_pipeline(make_union(LBP(), DenseSIFT()), SVC()).fit(images[::2], labels[::2])
    assert pipeline.score(images[1::2], labels[1::2]) == 1
