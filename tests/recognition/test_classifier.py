from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from fca import InputError
from symbols import GaloisLatticeClassifier, evaluate, labelled_images
from symbols.synthesis import samples

NAMES = ["bathtub", "capacitor", "diode", "door", "lamp", "resistor"]
CLEAN = [image for _, image in samples(NAMES)]
LABELS, DEGRADED = zip(*samples(NAMES, 5, "combined", seed=3), strict=True)
QUICK = {"words": 600, "augment": 12}


@pytest.fixture(scope="module")
def trained():
    return GaloisLatticeClassifier(rotation="any", **QUICK).fit(CLEAN, NAMES)


def test_one_clean_image_per_class_is_enough(trained):
    assert trained.score(DEGRADED, LABELS) >= 0.95
    assert trained.refiltered("ndgl").score(DEGRADED, LABELS) < 0.8
    assert trained.variant == "dgl"


def test_copies_of_lone_images_do_not_choose_the_descents_theta(trained):
    stages = []
    pure = clone(trained).set_params(rule="descent")
    for images, labels in (CLEAN, NAMES), ([*CLEAN, DEGRADED[0]], [*NAMES, LABELS[0]]):
        pure.fit(images, labels, progress=lambda *stage: stages.append(stage))
    assert [total for name, done, total in stages if name.startswith("Trying") and not done] == [
        1,
        4,
    ]


def test_upright_tells_a_symbol_from_its_half_turn():
    images = [CLEAN[2], np.rot90(CLEAN[2], 2)]
    classifier = GaloisLatticeClassifier(**QUICK).fit(images, [6, 9])
    assert classifier.predict(images).tolist() == [6, 9]
    assert np.sign(classifier.decision_function(images)).tolist() == [-1, 1]


def test_threads_do_not_change_the_model(trained):
    assert clone(trained).set_params(n_jobs=1).fit(CLEAN, NAMES).context_ == trained.context_


def test_an_answer_does_not_depend_on_the_other_images(trained, monkeypatch):
    monkeypatch.setattr("symbols.recognition.reading._PIXELS_AT_ONCE", 100_000)
    blank, half_inked = np.zeros((9, 9)), np.tri(40)  # the second has two readings
    images = [*DEGRADED[:7], blank, *DEGRADED[7:], half_inked, *CLEAN]
    together = trained.recognise(images)
    assert together.pop(7).error.startswith("Image 7 is blank")
    assert together == [trained.recognise([each])[0] for each in images if each is not blank]


def test_a_saved_model_gives_the_same_scores(trained, tmp_path):
    trained.save(tmp_path / "model")
    loaded = GaloisLatticeClassifier.load(tmp_path / "model")
    assert loaded.get_params() == trained.get_params()
    assert loaded.recognise(DEGRADED) == trained.recognise(DEGRADED)
    assert loaded.refiltered("gl").context_ == trained.refiltered("gl").context_


def test_the_stored_model_of_version_1_opens_and_learns_on():
    old = GaloisLatticeClassifier.load(Path(__file__).with_name("version-1.model"))
    assert (old.rule_, old.context_.shape) == ("vote", (12, 60))
    assert old.predict(CLEAN[2:5]).tolist() == NAMES[2:5]
    assert old.add(CLEAN[:1], NAMES[:1]).predict(CLEAN[:1]).tolist() == NAMES[:1]


@pytest.mark.parametrize(
    ("settings", "least"),
    [
        ({"rule": "vote"}, 0.95),
        ({"rule": "descent", "rows": "image", "variant": "gl"}, 0.9),
        ({"rule": "exact", "theta": 1}, 0.5),
    ],
)
def test_each_rule_decides_through_concepts_that_it_can_name(trained, settings, least):
    classifier = trained.refiltered(**settings)
    assert classifier.score(DEGRADED, LABELS) >= least
    image = np.pad(CLEAN[2], ((300, 0), (40, 0)), constant_values=255)
    why, (merits,) = classifier.explain(image), classifier.decision_function([image])
    assert why.winner.label == "diode" != why.runner_up.label
    assert why.winner.match.path[0].support == classifier.context_.shape[0]
    extent = {name.split()[0] for name in why.winner.match.concept.extent}
    assert "diode" in extent
    seen = {word.name for word in why.words}
    assert {word.name for word in why.missing} == set(why.winner.match.concept.intent) - seen
    if settings["rule"] == "exact":
        assert not why.missing
    else:
        assert len(extent) == 1
        second, first = np.sort(merits)[-2:]
        gap = sum(weight for _, weight in why.votes) or first - second
        assert sum(word.weight for word in why.words) == pytest.approx(gap)
        assert gap >= first - 1e-5 or not why.votes
    ink = np.argwhere(image < 128)[:, ::-1]
    places = np.vstack([word.places for word in why.words])
    assert cdist(places, ink).min(axis=1).max() < 3


@pytest.mark.parametrize("descriptor", ["sift", "shape-context"])
def test_the_papers_descriptors_recognise_turned_symbols(descriptor):
    classifier = GaloisLatticeClassifier(rotation="any", descriptor=descriptor, **QUICK)
    assert classifier.fit(CLEAN, NAMES).score(DEGRADED, LABELS) >= 0.85


def test_pruning_drops_small_clusters(trained):
    pruned = clone(trained).set_params(prune=20).fit(CLEAN, NAMES)
    assert 50 < pruned.context_.shape[1] < 0.9 * trained.context_.shape[1]


def test_top_labels_are_the_largest_probabilities(trained):
    (answer,), (scores,) = (
        trained.recognise(DEGRADED[:1], top=3),
        trained.predict_proba(DEGRADED[:1]),
    )
    assert scores.sum() == pytest.approx(1)
    expected = sorted(zip(NAMES, scores, strict=True), key=lambda pair: -pair[1])[:3]
    assert list(answer.candidates) == expected


def test_symbols_of_no_trained_class_are_unknown(trained):
    strangers = [image for _, image in samples(["tree", "sofa", "hob", "inductor"], 3, "combined")]
    answers, is_known = trained.recognise([*strangers, *DEGRADED]), np.arange(42) >= 12
    assert roc_auc_score(is_known, [answer.familiarity for answer in answers]) > 0.9
    rejected = np.array([answer.unknown for answer in answers])
    assert rejected[is_known].mean() < 0.1 < 0.4 < rejected[~is_known].mean()
    assert not any(answer.unknown for answer in trained.recognise(strangers, min_familiarity=0))


def test_adding_a_class_to_a_saved_model_equals_training_on_all(trained, tmp_path):
    clone(trained).fit(CLEAN[:4], NAMES[:4]).save(tmp_path / "model")
    grown = GaloisLatticeClassifier.load(tmp_path / "model").add(CLEAN[4:], NAMES[4:])
    assert grown.context_ == trained.context_
    with pytest.raises(InputError, match="same type"):
        grown.add(CLEAN[:1], [7])


@pytest.mark.parametrize(("count", "augment"), [(1, 0), (1, 4), (2, 0)])
@pytest.mark.parametrize("rule", ["auto", "vote"])
def test_the_smallest_training_sets_work(count, augment, rule, tmp_path):
    classifier = GaloisLatticeClassifier(augment=augment, rule=rule).fit(
        CLEAN[:count], NAMES[:count]
    )
    assert classifier.predict(CLEAN[:count]).tolist() == NAMES[:count]
    classifier.explain(DEGRADED[0]).export(tmp_path / "why.html")


def test_scikit_learn_can_search_and_cross_validate_a_pipeline(datasets):
    images, labels = labelled_images(datasets / "symbols/test")
    pipeline = make_pipeline(FunctionTransformer(), GaloisLatticeClassifier(words=300, augment=3))
    assert cross_val_score(pipeline, images, labels, cv=2).min() > 0.8
    grid = {"galoislatticeclassifier__theta": np.array([1, 0.25])}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="neg_log_loss", error_score="raise")
    assert search.fit(images[:12], labels[:12]).score(images[:12], labels[:12]) > -0.5


def test_a_blank_image_stops_predict_but_not_recognise(trained):
    images = [CLEAN[0], np.zeros((9, 9))]
    with pytest.raises(InputError, match="Image 1 is blank"):
        trained.predict(images)
    result = evaluate(trained, images, NAMES[:2])
    assert (result.rate, result.class_rates) == (0.5, {"bathtub": 1, "capacitor": 0})


@pytest.mark.parametrize(
    "settings",
    [{"variant": "x"}, {"theta": 30}, {"words": 1}, {"rotation": 90}, {"beam": 0}, {"rule": 1}],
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
    assert evaluate(classifier, *labelled_images(cad / "combined")).rate >= 0.984
    pure = classifier.refiltered(rule="descent", rows="class")
    assert evaluate(pure, *labelled_images(cad / "combined")).rate >= 0.984
    assert pure.context_.count_concepts() <= 2100
