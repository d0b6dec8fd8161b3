import json
import shutil
from functools import partial

import pytest
from PIL import Image

from cli.symbols import train
from symbols import GaloisLatticeClassifier


@pytest.fixture(scope="module")
def model(run, datasets, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "modèle"
    result = run(
        "symbols", "train", datasets / "symbols/train", "-o", path, "--words", 600, "--json"
    )
    facts = json.loads(result.stdout)
    assert (facts["classes"], facts["variant"], facts["rotation"]) == (10, "dgl", "upright")
    return path


def test_the_help_states_the_estimators_defaults():
    defaults = GaloisLatticeClassifier().get_params()
    options = [option for option in train.params if option.name in defaults]
    assert len(options) == 8
    for option in options:
        assert option.help.endswith(f"[default: {defaults[option.name]}]")


def test_evaluate_matches_folders_in_any_case(run, model, datasets, tmp_path):
    shutil.copytree(datasets / "symbols/test/door", tmp_path / "Door")
    shutil.copytree(datasets / "symbols/test/door", tmp_path / "lamp")
    report = json.loads(run("symbols", "evaluate", model, tmp_path, "--json").stdout)
    assert (report["accuracy"], report["per_class"]) == (0.5, {"door": 1, "lamp": 0})
    text = run("symbols", "evaluate", model, tmp_path).stdout
    assert "50.00%" in text
    assert "read as  door" in text


def test_a_broken_image_does_not_stop_the_batch(run, model, datasets, tmp_path):
    (tmp_path / "broken.png").write_text("no image")
    result = run("symbols", "classify", model, tmp_path, datasets / "symbols/test/diode", "--json")
    report = json.loads(result.stdout)
    assert {row["label"] for row in report["results"]} == {"diode"}
    assert [row["image"] for row in report["errors"]] == [str(tmp_path / "broken.png")]
    assert result.exit_code == 1
    assert "broken.png is not a readable image" in result.stderr


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("no image"), "bad.png is not a readable image"),
        (lambda path: Image.new("L", (50, 50), 255).save(path), "bad.png is blank"),
        (lambda path: None, "door holds no images"),
    ],
)
def test_bad_training_data_gets_one_sentence_and_no_model(run, tmp_path, make, message):
    (tmp_path / "door").mkdir()
    make(tmp_path / "door/bad.png")
    result = run("symbols", "train", tmp_path, "-o", tmp_path / "model")
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["door"]


def test_a_damaged_model_is_named(run, model, datasets, tmp_path):
    (tmp_path / "half").write_bytes(model.read_bytes()[:5000])
    result = run("symbols", "classify", tmp_path / "half", datasets / "symbols/test")
    assert result.exit_code == 1
    assert "half is damaged" in result.stderr


def test_the_demo_compares_the_three_lattices(run, tmp_path, monkeypatch):
    smaller = partial(GaloisLatticeClassifier, words=1000, augment=8)
    monkeypatch.setattr("symbols.demo.GaloisLatticeClassifier", smaller)
    monkeypatch.setattr("symbols.demo._TESTS_PER_CLASS", 1)
    report = json.loads(run("demo", "-o", tmp_path, "--json").stdout)
    gl, dgl, ndgl = report["results"]
    assert report["classes"] >= 50
    assert dgl["accuracy"] > 0.9 > ndgl["accuracy"]
    assert dgl["concepts"] < (gl["concepts"] or report["max_concepts"])
    assert "nor-gate" in (tmp_path / "lattice.svg").read_text()
    assert len(GaloisLatticeClassifier.load(report["model"]).classes_) == report["classes"]
