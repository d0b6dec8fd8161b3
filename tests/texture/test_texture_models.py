import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.svm import SVC

from fca import storage
from fca.errors import InputError
from symbols import labelled_images, load
from symbols.texture import TextureClassifier, TextureDetector, cross_validate, learners
from symbols.texture.windows import grid_corners


@pytest.fixture(scope="module")
def textures(datasets):
    return datasets / "textures"


def grains(count, side, sigma=1.0, seed=0):
    fields = np.random.default_rng(seed).normal(size=(count, side, side))
    return (128 + 90 * sigma * gaussian_filter(fields, (0, sigma, sigma))).clip(0, 255).astype("u1")


def stored(variant):
    return Path(__file__).with_name(f"version-1{variant}.model")


def results(result):
    return {Path(row["image"]).stem: row for row in json.loads(result.stdout)["results"]}


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("most_rows", [0, 8000])
def test_stored_learners_answer_as_scikit_learn_does(count, most_rows, monkeypatch):
    monkeypatch.setattr(learners, "_MOST_ROWS_FOR_A_KERNEL_MATRIX", most_rows)
    random = np.random.default_rng(count)
    classes = np.arange(200) % count
    vectors = (random.normal(size=(200, 6)) + 2 * np.eye(6)[classes]).astype(np.float32)
    svm = learners.CubicSVM.fit(vectors[:80], classes[:80], 0, 1)
    points, support = (vectors - svm.origin) / svm.units, svm.support(vectors)
    peer = SVC(kernel="poly", gamma="auto", coef0=1, C=1e5).fit(points[:80], classes[:80])
    clear = support.max(axis=1) > 0.501
    assert clear.mean() > 0.9
    assert (support.argmax(axis=1) == peer.predict(points))[clear].all()
    trees = ExtraTreesClassifier(random_state=0).fit(vectors[:80], classes[:80])
    ours = learners.ExtraTrees.fit(vectors[:80], classes[:80], 0, 1)
    assert ours.support(vectors) == pytest.approx(trees.predict_proba(vectors))


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--any-scale", "--descriptors", "LBP,cooccurrence"],
        ["--learner", "extra-trees", "--descriptors", "lbp", "--window", 40, "--windows", 9],
    ],
)
def test_train_and_classify(run, textures, tmp_path, options):
    run("texture", "train", textures / "classes", "-o", tmp_path / "model", *options)
    found = results(run("texture", "classify", tmp_path / "model", textures / "new", "--json"))
    assert {name: row["label"] for name, row in found.items()} == {
        name: name.removesuffix("-worn") for name in ("felt", "twill", "weave", "weave-worn")
    }


def test_equal_images_in_two_classes_do_not_stop_training():
    images = [*grains(6, 32), *grains(6, 32, 2), grains(1, 32)[0]]
    model = TextureClassifier(descriptors="lbp").fit(images, [0] * 6 + [1] * 7)
    assert model.predict(grains(3, 32, 2, seed=1)).tolist() == [1, 1, 1]


def test_folds_keep_windows_copies_and_groups_together():
    # Labels mean nothing here, so only a leak could lift the rate above chance.
    images, labels = list(grains(40, 32)) * 2, np.tile([0, 1], 40)
    model = TextureClassifier(descriptors="lbp", window=30, windows=3)
    found = cross_validate(model, images, labels)
    assert (found.folds[:40] == found.folds[40:]).all()
    assert len(found.fold_accuracies) == 10
    assert found.accuracy < 0.75
    grouped = cross_validate(model, images[:40], labels[:40], groups=np.arange(40) // 8)
    assert sorted(map(tuple, grouped.folds.reshape(5, 8))) == [(fold,) * 8 for fold in range(5)]
    with pytest.raises(InputError, match="Class 0 has only one image or group"):
        cross_validate(model, images, labels, groups=labels)


def test_evaluate_by_group(run, textures):
    arguments = "texture", "evaluate", textures / "classes", "--descriptors", "lbp", "--group"
    found = json.loads(run(*arguments, "roll([0-9]+)", "--json").stdout)
    assert (found["folds"], found["accuracy"]) == (4, 1)
    assert len({(Path(row["image"]).name[:5], row["fold"]) for row in found["results"]}) == 4
    assert "has no group" in run(*arguments, "patient").stderr


def test_normal_images_alone_give_heat_maps(run, textures, tmp_path):
    model, new = tmp_path / "model", shutil.copytree(textures / "new", tmp_path / "new")
    (new / "broken.png").write_text("not an image")
    run("texture", "train", textures / "classes" / "weave", "-o", model)
    result = run("texture", "classify", model, new, "--heat-maps", tmp_path / "maps", "--json")
    found = results(result)
    assert [name for name, row in found.items() if row["label"] == "normal"] == ["weave"]
    assert (result.exit_code, len(found)) == (1, 4)
    assert "broken.png is not a readable image" in result.stderr
    picture = load(found["weave-worn"]["heat_map"], "rgb").astype(int)
    redness = picture[..., 0] - picture[..., 1]
    assert redness[60, 130] > 100 > 10 > redness[150, 40]


@pytest.mark.parametrize("side", [72, 168])
def test_false_alarms_stay_near_the_rate_for_larger_images_too(side):
    detector = TextureDetector(descriptors="lbp", window=24, contamination=0.2).fit(grains(60, 72))
    assert 0.05 < (detector.predict(grains(60, side, seed=1)) < 0).mean() < 0.35


def test_a_grid_covers_the_image():
    corners = grid_corners(np.zeros((48, 100)), 48)
    assert corners.tolist() == [[0, 0], [0, 17], [0, 35], [0, 52]]


def test_options_without_effect_and_too_few_images_are_refused(run, textures, tmp_path):
    def error(folder, *options):
        return run("texture", "train", textures / folder, "-o", tmp_path / "m", *options).stderr

    assert "is for normal images alone" in error("classes", "--contamination", "5%")
    assert "is for a folder for each" in error("classes/felt", "--any-scale")
    assert "Choose descriptors from" in error("classes", "--descriptors", "gabor")
    assert "smaller window" in error("classes", "--window", 200)
    assert "does not exist" in error("classes", "-o", tmp_path / "absent" / "m")
    assert "at least 3 different" in error("new/felt.jpg")


def test_earlier_heat_maps_are_neither_judged_nor_learned(run, textures, tmp_path):
    folder = shutil.copytree(textures / "classes" / "weave", tmp_path / "weave")
    arguments = "texture", "classify", stored("-detector"), folder, "-o", folder / "maps", "--json"
    assert results(run(*arguments)) == results(run(*arguments))
    trained = run(
        "texture", "train", folder, "-o", tmp_path / "m", "--descriptors", "lbp", "--json"
    )
    assert [json.loads(trained.stdout)[key] for key in ("images", "classes")] == [12, 1]


def test_the_seed_may_be_none():
    images, common = [*grains(4, 48), *grains(4, 48, 3)], {"window": 32, "random_state": None}
    classifier = TextureClassifier(descriptors="lbp", windows=5, **common)
    assert cross_validate(classifier, images, [0] * 4 + [1] * 4).accuracy == 1
    detector = TextureDetector(descriptors="lbp", **common).fit(images[:4])
    assert detector.predict(images[-1:]).tolist() == [-1]


@pytest.mark.parametrize("variant", ["", "-extra-trees", "-detector"])
def test_a_model_whose_parts_do_not_fit_is_refused(run, textures, tmp_path, variant):
    with storage.opened(stored(variant), "texture model", 1) as (_, fields, arrays):
        if "classes" in fields:
            fields["classes"].pop()
        else:
            fields["parameters"]["descriptors"] = "sift"
        storage.save(tmp_path / "m", "texture model", 1, fields, arrays)
    assert "is damaged" in run("texture", "classify", tmp_path / "m", textures / "new").stderr


@pytest.mark.parametrize("variant", ["", "-extra-trees"])
def test_classifiers_of_format_version_1_open(textures, variant):
    images, labels = labelled_images(textures / "classes")
    classifier = TextureClassifier.load(stored(variant))
    assert classifier.predict(images).tolist() == labels


def test_a_detector_of_format_version_1_opens(textures):
    images, _ = labelled_images(textures / "classes")
    scores = TextureDetector.load(stored("-detector")).decision_function([images[0], images[-1]])
    assert scores == pytest.approx([-6.67, 2.63], abs=0.05)
