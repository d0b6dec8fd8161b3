"""However a symbol was saved, lit or cropped, it has the ink and the label of the clean image."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from symbols import GaloisLatticeClassifier, load
from symbols.ink import find_ink
from symbols.synthesis import samples


def shapes():
    drawn = dict(samples(["diode", "stairs", "bathtub", "lamp", "capacitor"]))
    frame, disc, block = np.full((3, 256, 256), 255, np.uint8)
    cv2.rectangle(frame, (40, 60), (216, 196), 0, 4)
    cv2.circle(disc, (128, 128), 60, 0, -1)
    block[70:190, 60:130] = block[130:190, 60:200] = 0
    return drawn | {"frame": frame, "disc": disc, "block": block}


SHAPES = shapes()


def picture(values):
    return Image.fromarray(np.clip(values, 0, 255).astype(np.uint8))


def inked(grey, tone):
    return picture(np.dstack([np.full((*grey.shape, 3), tone), 255 - grey]))


def lit(grey, light, ink=0.15, paper=0.95):
    grain = np.random.default_rng(0).normal(0, 3, grey.shape)
    return picture(255 * light * (ink + (paper - ink) * (grey / 255)) + grain)


def tight(grey):
    left, top, width, height = cv2.boundingRect((grey < 128).view(np.uint8))
    return grey[top : top + height, left : left + width]


def dusty(grey):
    page = np.pad(grey, 300, constant_values=255)
    page[20:24, 30:34] = page[800:802, 700:702] = 0
    return picture(page)


Y, X = np.mgrid[:256, :256] / 255
FORMS = {
    "inverted.png": lambda grey: picture(255 - grey),
    "black-on-nothing.png": lambda grey: inked(grey, 0),
    "white-on-nothing.png": lambda grey: inked(grey, 255),
    "grey-alpha.png": lambda grey: inked(grey, 0).convert("LA"),
    "clear-palette.gif": lambda grey: inked(np.where(grey < 128, 0, 255), 0),
    "sheet-with-clear-margin.png": lambda grey: ImageOps.expand(
        picture(grey).convert("RGBA"), 20, 0
    ),
    "16-bit.png": lambda grey: Image.fromarray(grey.astype(np.uint16) * 200 + 9000),
    "12-bit.tif": lambda grey: Image.fromarray(grey.astype(np.uint16) * 16),
    "float.tif": lambda grey: Image.fromarray(grey / np.float32(255)),
    "palette.png": lambda grey: picture(grey).convert("RGB").quantize(8),
    "1-bit.bmp": lambda grey: Image.fromarray(grey > 127),
    "cmyk.jpg": lambda grey: picture(grey).convert("CMYK"),
    "blueprint.jpg": lambda grey: ImageOps.colorize(picture(grey), "white", "navy"),
    "yellow.png": lambda grey: ImageOps.colorize(picture(grey), "yellow", "white"),
    "gradient.jpg": lambda grey: lit(grey, 0.3 + 0.7 * X),
    "vignette.jpg": lambda grey: lit(grey, 1 - 1.2 * ((X - 0.5) ** 2 + (Y - 0.4) ** 2)),
    "shadow.jpg": lambda grey: lit(grey, 0.75 + 0.25 * np.tanh(15 * (X + 0.3 * Y - 0.6))),
    "pencil.jpg": lambda grey: lit(grey, 0.8 + 0.2 * Y, ink=0.55),
    "chalk.jpg": lambda grey: lit(grey, 0.5 + 0.5 * X, ink=0.95, paper=0.25),
    "tight.png": lambda grey: picture(tight(grey)),
    "tight-inverted.png": lambda grey: picture(255 - tight(grey)),
    "loose.png": dusty,
    "small.png": lambda grey: picture(grey).resize((64, 64)),
    "large.jpg": lambda grey: picture(grey).resize((2200, 2200)),
    "符号 é.webp": picture,
}


@pytest.fixture(scope="module")
def classifier():
    return GaloisLatticeClassifier(words=600, augment=12).fit(SHAPES.values(), list(SHAPES))


@pytest.mark.parametrize("form", FORMS)
def test_the_label_is_that_of_the_clean_image(classifier, tmp_path, form):
    paths = [tmp_path / f"{name}-{form}" for name in SHAPES]
    for path, grey in zip(paths, SHAPES.values(), strict=True):
        FORMS[form](grey).save(path)
    answers = classifier.recognise(paths)
    assert [answer.label for answer in answers] == list(SHAPES)
    assert min(answer.familiarity for answer in answers) > 0.15


def test_training_reads_doubtful_crops_in_the_polarity_of_the_rest():
    images = [255 - tight(grey) for grey in SHAPES.values()]
    trained = GaloisLatticeClassifier(words=300, augment=6).fit(images, list(SHAPES))
    assert trained.predict(SHAPES.values()).tolist() == list(SHAPES)


WHITE = np.full((256, 256), 255, np.uint8)


@pytest.mark.parametrize(
    "blank",
    [
        WHITE,
        WHITE * 0,
        np.zeros((9, 9, 4), np.uint8),
        lit(WHITE, 1),
        lit(WHITE, 0.5),
        lit(WHITE, 0.3 + 0.7 * X),
        picture(255 * (0.3 + 0.7 * X)),
        np.random.default_rng(0).random((256, 256)) > 0.002,
        np.random.default_rng(0).random((256, 256)) > 0.05,
        np.random.default_rng(0).random((1024, 1024)) > 0.05,
    ],
)
def test_blank_paper_has_no_ink(blank):
    assert find_ink(load(blank)) == []


def test_heavy_noise_is_not_taken_for_light_ink():
    noisy = (SHAPES["diode"] > 127) ^ (np.random.default_rng(0).random((256, 256)) < 0.15)
    assert [ink.is_light for ink in find_ink(load(noisy))] == [False]


LIGHTS = {
    "gradient": (0.3 + 0.7 * X,),
    "vignette": (1 - 1.2 * ((X - 0.5) ** 2 + (Y - 0.4) ** 2),),
    "shadow": (0.75 + 0.25 * np.tanh(15 * (X + 0.3 * Y - 0.6)),),
    "hard shadow": (np.where(X + Y < 0.5, 0.4, 1),),
    "pencil": (0.8 + 0.2 * Y, 0.55),
    "chalk": (0.5 + 0.5 * X, 0.95, 0.25),
}


def overlap(grey, truth):
    """Of the ink that is found in `grey`, in its better reading, with the true ink."""
    return max((ink.mask & truth).sum() / (ink.mask | truth).sum() for ink in find_ink(grey))


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize("centre", [(128, 128), (128, 200), (205, 128), (215, 215)])
def test_a_filled_shape_in_uneven_light_may_touch_the_border(light, centre):
    grey = cv2.circle(WHITE.copy(), centre, 70, 0, -1)
    assert overlap(load(lit(grey, *LIGHTS[light])), grey == 0) > 0.9


@pytest.mark.parametrize(("inked", "specks"), [(0.35, 0.001), (0.6, 0.03), (0.9, 0.1)])
@pytest.mark.parametrize("margin", [3, 70])
def test_a_crumbling_stroke_among_specks_becomes_whole(inked, specks, margin):
    side = 120 + 2 * margin
    ring = cv2.circle(np.zeros((side, side), np.uint8), (side // 2,) * 2, 58, 1, 2)
    noisy = np.random.default_rng(0).random(ring.shape) > np.where(ring, inked, specks)
    mask = find_ink(load(noisy))[0].mask
    assert mask[ring > 0].mean() > 0.85
    assert not mask[cv2.dilate(ring, np.ones((13, 13))) == 0].any()


def test_a_faint_stroke_beside_a_filled_shape_outlasts_the_specks():
    chances = np.full((256, 256), 0.02)
    chances[100:160, 40:100], chances[129:131, 100:220] = 1, 0.7
    (ink,) = find_ink(load(np.random.default_rng(0).random((256, 256)) > chances))
    assert ink.mask[127:133, 110:215].any(axis=0).mean() > 0.75


def test_the_dot_of_a_clean_drawing_is_kept():
    letter = WHITE.copy()
    letter[100:200, 125:131] = letter[75:81, 125:131] = 0
    (ink,) = find_ink(letter)
    assert np.array_equal(ink.mask, letter == 0)


@pytest.mark.parametrize("shape", [(1, 2), (2, 2), (3, 3), (1, 300), (5000, 3), (7, 9), (40, 40)])
@pytest.mark.parametrize("tones", [2, 256])
def test_tiny_and_narrow_images_get_an_answer_or_a_message(classifier, shape, tones):
    images = np.random.default_rng(0).integers(0, tones, (5, *shape))
    for answer in classifier.recognise(images):
        assert answer.label in SHAPES or "is blank" in answer.error
