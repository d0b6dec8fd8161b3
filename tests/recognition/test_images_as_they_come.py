"""However a symbol was saved, lit or cropped, it has the ink and the label of the clean image."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from symbols import GaloisLatticeClassifier, load
from symbols.glyphs import CENTRE, normalise
from symbols.ink.readings import find_ink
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


def tight_and_lit(grey):
    return lit(tight(grey), np.linspace(0.6, 1, tight(grey).shape[1]))


def dusty(grey):
    page = np.pad(grey, 300, constant_values=255)
    page[20:24, 30:34] = page[800:802, 700:702] = 0
    return picture(page)


Y, X = np.mgrid[:256, :256] / 255
RULED = np.where((np.mgrid[:256, :256] % 24 == 10).any(axis=0), 170, 255)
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
    "red-on-green.png": lambda grey: ImageOps.colorize(picture(grey), "red", (0, 130, 0)),
    "ruled.png": lambda grey: picture(np.minimum(grey, RULED)),
    "ruled-with-margin.png": lambda grey: picture(np.pad(np.minimum(grey, RULED), 8, "maximum")),
    "tiny.png": lambda grey: picture(grey).resize((32, 32), Image.Resampling.BOX),
    "tight-gradient.png": tight_and_lit,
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
        np.random.default_rng(0).random((90, 90)) > 0.05,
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


@pytest.mark.parametrize("dot", [1, 2])
@pytest.mark.parametrize("side", [64, 256])
def test_a_finely_dotted_line_is_no_noise(side, dot):
    ring = np.full((side, side), 255, np.uint8)
    for place in side * (0.5 + 0.5j + 0.4 * np.exp(2j * np.pi * np.arange(24) / 24)):
        ring[round(place.imag) :, round(place.real) :][:dot, :dot] = 0
    assert np.array_equal(find_ink(ring)[0].mask, ring == 0)


def test_dithered_paper_is_no_dotted_drawing():
    dithered = picture(SHAPES["disc"][::4, ::4] * 0.96).convert("1")
    assert find_ink(load(dithered))[0].mask[:12].sum() == 0


@pytest.mark.parametrize("pen", [2, 12])
@pytest.mark.parametrize("is_light", [False, True])
def test_a_grey_stroke_beside_a_black_one_is_ink(pen, is_light):
    grey = cv2.circle(WHITE.copy(), (128, 128), 90, 165, pen)
    cv2.line(grey, (90, 128), (166, 128), 0, pen)
    mask = find_ink(255 - grey if is_light else grey)[0].mask
    assert (mask == (grey < 255)).mean() > 0.99
    assert mask[grey < 255].mean() > 0.95


def test_hairlines_outlast_the_shrinking_of_a_huge_image():
    grey = cv2.circle(np.full((2500, 9000), 255, np.uint8), (4500, 1250), 1200, 0, 1)
    ink = find_ink(cv2.circle(grey, (4500, 1250), 100, 0, -1))[0]
    assert cv2.boundingRect(ink.mask)[2] / ink.zoom == pytest.approx(2400, abs=20)


def test_a_small_symbol_among_specks_keeps_its_close_strokes():
    grey = np.full((48, 48), 255, np.uint8)
    grey[14:34:4, 10:38] = 0
    specks = np.random.default_rng(0).random(grey.shape) < 0.02
    assert overlap(np.where(specks, 0, grey), grey == 0) > 0.85


def test_a_pale_filled_shape_in_uneven_light_stays_filled():
    assert overlap(load(lit(SHAPES["disc"], 0.7 + 0.3 * X, 0.55)), SHAPES["disc"] == 0) > 0.9


def test_a_tightly_cropped_frame_is_read_as_dark_ink():
    square = cv2.rectangle(WHITE.copy(), (50, 50), (200, 200), 0, -1)
    drawn = {"square": square, "frame": cv2.rectangle(square.copy(), (54, 54), (196, 196), 255, -1)}
    drawn["target"] = cv2.rectangle(square.copy(), (65, 65), (185, 185), 255, -1)
    drawn["target"][82:169, 82:169] = 0
    trained = GaloisLatticeClassifier(words=300, augment=12).fit(drawn.values(), list(drawn))
    crops = [tight(drawn[name]) for name in ("frame", "target")]
    assert trained.predict(crops).tolist() == ["frame", "target"]


def test_an_enlarged_symbol_maps_back_to_its_own_pixels():
    grey = np.full((21, 21), 255, np.uint8)
    grey[6:15, 6:15], grey[7:14, 7:14] = 128, 0
    glyph = normalise(find_ink(grey)[0], upright=True)
    assert glyph.in_image(np.full((1, 2), CENTRE))[0] == pytest.approx([10, 10], abs=0.05)


def test_duplicate_images_do_not_make_every_scan_unknown():
    trained = GaloisLatticeClassifier(words=600).fit([*SHAPES.values()] * 2, [*SHAPES] * 2)
    scans = [image for _, image in samples(["diode", "stairs", "lamp"], 4, "upright")]
    assert sum(answer.unknown for answer in trained.recognise(scans)) <= 2


def test_two_lone_drawings_get_enough_words_to_differ():
    trained = GaloisLatticeClassifier(descriptor="shape-context", augment=0)
    images = [SHAPES["diode"], SHAPES["lamp"]]
    assert trained.fit(images, [0, 1]).predict(images).tolist() == [0, 1]


def test_a_word_of_crossings_is_pictured_with_its_viewpoint(classifier):
    explanation = classifier.explain(SHAPES["diode"])
    for word in explanation.words[::10]:
        picture = explanation.picture_of(word.position)
        has_orange = (picture[..., 0] > picture[..., 2]).any()
        assert has_orange == word.name.startswith("crossings")


@pytest.mark.parametrize("shape", [(1, 2), (2, 2), (3, 3), (1, 300), (5000, 3), (7, 9), (40, 40)])
@pytest.mark.parametrize("tones", [2, 256])
def test_tiny_and_narrow_images_get_an_answer_or_a_message(classifier, shape, tones):
    images = np.random.default_rng(0).integers(0, tones, (5, *shape))
    for answer in classifier.recognise(images):
        assert answer.label in SHAPES or "is blank" in answer.error
