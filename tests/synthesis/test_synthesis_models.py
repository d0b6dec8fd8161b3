import cv2
import numpy as np
import pytest

from fca.errors import InputError
from symbols.synthesis import FAMILIES, MODELS, render, select
from symbols.synthesis.shapes import arc, box, circle, curve, line


def test_there_are_fifty_symbols_and_no_name_is_in_two_families():
    assert len(MODELS) == sum(map(len, FAMILIES.values())) >= 50


@pytest.mark.parametrize("size", [32, 100, 256])
def test_every_model_is_black_ink_on_white_and_fills_its_frame(size):
    for name, model in MODELS.items():
        image = render(model, size)
        assert (image.shape, image.dtype) == ((size, size), np.uint8)
        assert np.median(image) == 255, name
        assert image.min() < 64, name
        assert np.ptp(np.argwhere(image < 128), axis=0).max() > 0.6 * size, name


def test_no_symbol_is_another_one_turned():
    def blurred(model):
        ink = cv2.GaussianBlur(255 - render(model, 64).astype(np.float32), None, 1).ravel()
        return ink / np.linalg.norm(ink)

    def polar(model):
        image = blurred(model).reshape(64, 64)
        rings = cv2.warpPolar(image, (32, 180), (31.5, 31.5), 31, cv2.INTER_LINEAR)
        rings *= np.sqrt(np.arange(32) + 0.5)  # outer rings stand for more pixels
        return np.fft.rfft(rings / np.linalg.norm(rings), axis=0)

    def likeness(one, other):
        return np.fft.irfft((one * other.conj()).sum(axis=-1)).max(axis=-1)

    threshold = 0.95
    spectra = np.array([polar(model) for model in MODELS.values()])
    for index, (name, model) in enumerate(MODELS.items()):
        alike = likeness(polar(model.turned(77)), spectra) > threshold
        assert np.flatnonzero(alike).tolist() == [index], name


def test_y_points_up_and_turns_are_anticlockwise():
    pin = (line(0, 0, 100, 0) + circle(100, 0, 20).solid()).turned(90)
    rows, _ = np.nonzero(render(pin) < 128)
    assert rows.mean() < 100


def test_shapes_pass_through_the_points_that_define_them():
    assert arc(1, 2, (3, 4), 0, 90).points[[0, -1]] == pytest.approx(np.array([[4, 2], [1, 6]]))
    assert curve(0, 0, 1, 2, 2, 0).points[12] == pytest.approx([1, 1])
    rounded = box(0, 0, 10, 6, corner=2).points
    assert [*rounded.min(axis=0), *rounded.max(axis=0)] == pytest.approx([0, 0, 10, 6])
    assert np.hypot(*rounded.T).min() == pytest.approx(2 * np.sqrt(2) - 2)


def test_names_are_taken_as_people_type_them():
    assert select([" Zener_Diode", "op amp", "OP-AMP"]) == ["zener-diode", "op-amp"]
    assert select("door") == ["door"]
    assert select(["architectural", "door", "electrical"]) == list(MODELS)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match=r"'resister'; did you mean resistor\?"):
        select(["resister"])
