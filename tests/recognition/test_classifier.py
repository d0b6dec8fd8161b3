import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from fca import InputError
from symbols import GaloisLatticeClassifier, evaluate, labelled_images
from symbols.synthesis import samples

NAMES = ["bathtub", "capacitor", "diode", "door", "lamp", "resistor"]
CLEAN = [image for _, image in samples(NAMES)]
LABELS, DEGRADED = zip(*samples(NAMES, 5, "combined", seed=3), strict=True)
QUICK = {"words": 400, "augment": 10}


@pytest.fixture(scope="module")
def trained():
    return GaloisLatticeClassifier(rotation="any", **QUICK).fit(CLEAN, NAMES)


def test_one_clean_image_per_class_is_enough(trained):
    assert trained.score(DEGRADED, LABELS) >= 0.95
    assert trained.refiltered("ndgl").score(DEGRADED, LABELS) < 0.8
    assert trained.variant == "dgl"


def test_upright_tells_a_symbol_from_its_half_turn():
    images = [CLEAN[2], np.rot90(CLEAN[2], 2)]
    classifier = GaloisLatticeClassifier(**QUICK).fit(images, [6, 9])
    assert classifier.predict(images).tolist() == [6, 9]
    assert np.sign(classifier.decision_function(images)).tolist() == [-1, 1]


def test_threads_do_not_change_the_model(trained):
    assert clone(trained).set_params(n_jobs=1).fit(CLEAN, NAMES).context_ == trained.context_


def test_a_saved_model_gives_the_same_scores(trained, tmp_path):
    trained.save(tmp_path / "model")
    loaded = GaloisLatticeClassifier.load(tmp_path / "model")
    assert loaded.get_params() == trained.get_params()
    assert loaded.recognise(DEGRADED) == trained.recognise(DEGRADED)
    assert loaded.refiltered("gl").context_ == trained.refiltered("gl").context_


def test_a_trace_leads_from_the_top_to_the_label_and_places_the_words(trained):
    image = np.pad(CLEAN[2], ((300, 0), (40, 0)), constant_values=255)
    label, match, words = trained.trace(image)
    assert label == "diode"
    assert match.path[0].extent == tuple(NAMES)
    assert match.concept.extent == ("diode",)
    assert match.score == trained.recognise([image])[0].score
    ink = np.argwhere(image < 128)[:, ::-1]
    for place in np.vstack(list(words.values())):
        assert np.linalg.norm(ink - place, axis=1).min() < 3


def test_scikit_learn_can_cross_validate_paths(datasets):
    images, labels = labelled_images(datasets / "symbols/test")
    classifier = GaloisLatticeClassifier(words=300, augment=4)
    assert cross_val_score(classifier, images, labels, cv=2).min() > 0.8


def test_a_blank_image_stops_predict_but_not_recognise(trained):
    images = [CLEAN[0], np.zeros((9, 9))]
    with pytest.raises(InputError, match="Image 1 is blank"):
        trained.predict(images)
    result = evaluate(trained, images, NAMES[:2])
    assert (result.rate, result.class_rates) == (0.5, {"bathtub": 1, "capacitor": 0})


@pytest.mark.parametrize(
    "settings", [{"variant": "x"}, {"theta": 30}, {"words": 1}, {"rotation": 90}, {"beam": 0}]
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        GaloisLatticeClassifier(**settings).fit(CLEAN, NAMES)


def test_misuse_is_explained(trained):
    with pytest.raises(InputError, match="no words; raise theta"):
        trained.refiltered("ndgl", 0)
    with pytest.raises(InputError, match="in a list"):
        trained.predict("scan.png")
    with pytest.raises(InputError, match="one label per image"):
        clone(trained).fit(CLEAN, NAMES[:2])
    with pytest.raises(NotFittedError):
        clone(trained).predict(CLEAN)


def test_cad_symbols_are_recognised_from_one_clean_image(shared_data):
    cad = shared_data / "symbols/cad"
    classifier = GaloisLatticeClassifier(rotation="any").fit(*labelled_images(cad / "train"))
    assert evaluate(classifier, *labelled_images(cad / "combined")).rate >= 0.96
