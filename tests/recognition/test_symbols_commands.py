import csv
import io
import json
import shutil

import pytest
from PIL import Image

import fca
from cli.symbols.train import train
from symbols import GaloisLatticeClassifier
from symbols.synthesis import MODELS, render


@pytest.fixture(scope="module")
def model(run, datasets, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "modèle"
    result = run(
        "symbols",
        "train",
        datasets / "symbols/train",
        "-o",
        path,
        "--words",
        600,
        "--augment",
        12,
        "--json",
    )
    facts = json.loads(result.stdout)
    assert (facts["classes"], facts["variant"], facts["rotation"]) == (10, "dgl", "upright")
    return path


def test_the_help_states_the_estimators_defaults():
    defaults = GaloisLatticeClassifier().get_params()
    defaults["seed"] = defaults.pop("random_state")
    options = [option for option in train.params if option.name in defaults]
    assert {option.name: option.default for option in options} == defaults


def test_the_number_of_threads_changes_no_answer(run, model, datasets):
    one, two = (
        run("symbols", "classify", model, datasets / "symbols/test", "--json", "-j", jobs).stdout
        for jobs in (1, 2)
    )
    assert len(json.loads(one)["results"]) == 30
    assert one == two


def test_evaluate_matches_folders_in_any_case(run, model, datasets, tmp_path):
    shutil.copytree(datasets / "symbols/test/door", tmp_path / "Door")
    shutil.copytree(datasets / "symbols/test/door", tmp_path / "lamp")
    report = json.loads(run("symbols", "evaluate", model, tmp_path, "--json").stdout)
    assert (report["accuracy"], report["per_class"]) == (0.5, {"door": 1, "lamp": 0})
    text = run("symbols", "evaluate", model, tmp_path).stdout
    assert "50.00%" in text
    assert "read as  door" in text


def test_evaluate_writes_rates_and_plots_with_labels_as_text(run, model, datasets, tmp_path):
    shutil.copytree(datasets / "symbols/test/door", tmp_path / "test/door")
    shutil.copytree(datasets / "symbols/test/lamp", tmp_path / "test/=$^$符")
    run("symbols", "evaluate", model, tmp_path / "test", "-o", tmp_path / "report")
    rates = (tmp_path / "report/classes.csv").read_text("utf-8-sig").splitlines()
    assert rates == ["class,images,rate", "'=$^$符,3,0.0", "door,3,1.0"]
    for name in "confusion.png", "errors.png":
        with Image.open(tmp_path / "report" / name) as plot:
            assert plot.convert("L").getextrema() == (0, 255)


def test_results_come_as_csv_and_json_with_top_labels_and_unknown(run, model, datasets, tmp_path):
    Image.fromarray(render(MODELS["tree"])).save(tmp_path / "tree.png")
    arguments = "symbols", "classify", model, datasets / "symbols/train/door", tmp_path / "tree.png"
    door, tree = csv.DictReader(
        io.StringIO(run(*arguments, "--top", 2, "--unknown", "--csv").stdout)
    )
    assert (door["label"], door["nearest"], tree["label"]) == ("door", "door", "unknown")
    assert float(door["score"]) > 0.9 > float(door["score_2"])
    run(*arguments, "--top", 99, "-o", tmp_path / "out.json")
    door, tree = json.loads((tmp_path / "out.json").read_text())["results"]
    assert len(door["top"]) == 10
    assert tree["label"] != "unknown"


def test_an_added_class_is_explained_with_its_name_as_text(run, model, tmp_path):
    image, larger, page = tmp_path / "tree.png", tmp_path / "larger", tmp_path / "why.html"
    Image.fromarray(render(MODELS["tree"])).save(image)
    assert "name one with --label" in run("symbols", "add", model, image).stderr
    run("symbols", "add", model, image, "--label", "<i>tree", "-o", larger)
    why = json.loads(run("symbols", "explain", larger, image, "-o", page, "--json").stdout)
    assert why["label"] == "<i>tree" != why["runner_up"]["label"]
    assert "&lt;i&gt;tree" in page.read_text("utf-8")
    assert "<i>tree" not in page.read_text("utf-8")
    assert "is the input too" in run("symbols", "explain", larger, image, "-o", image).stderr


@pytest.mark.parametrize(
    ("trained", "label", "classes", "message"),
    [
        ([6, 9], "6", [6, 9], ""),
        ([6, 9], "10", [6, 9, 10], ""),
        ([6, 9], "ten", [6, 9], "same type"),
        (["a", "b"], "A", ["A", "a", "b"], "'A' becomes a new class beside the model's 'a'"),
        (["a", "b"], " ", ["a", "b"], "--label is empty"),
    ],
)
def test_an_added_label_is_matched_with_the_models(run, tmp_path, trained, label, classes, message):
    images, model = [render(MODELS[name]) for name in ("door", "lamp")], tmp_path / "model"
    GaloisLatticeClassifier(words=60, augment=0).fit(images, trained).save(model)
    Image.fromarray(images[0]).save(tmp_path / "new.png")
    assert message in run("symbols", "add", model, tmp_path / "new.png", "--label", label).stderr
    assert GaloisLatticeClassifier.load(model).classes_.tolist() == classes


def test_a_model_exports_its_context_and_its_lattice(run, model, tmp_path):
    def export(source, name, *options):
        result = run("symbols", "lattice", source, "-o", tmp_path / name, "--json", *options)
        return json.loads(result.stdout)

    classifier = GaloisLatticeClassifier.load(model)
    export(model, "words.cxt")
    assert fca.Context.read(tmp_path / "words.cxt").crosses == classifier.context_.crosses
    assert export(model, "two.svg", "--classes", "door, lamp", "--by-class")["concepts"] == 4
    assert "<image" in (tmp_path / "two.svg").read_text("utf-8")
    classifier.refiltered(theta=0, rule="vote").save(tmp_path / "large")
    assert export(tmp_path / "large", "large.dot")["by_class"]


def test_the_study_writes_the_papers_table_and_figures(run, datasets, tmp_path):
    options = "--words", "50,400", "--theta", "0.3,0.6", "--augment", 6, "-o", tmp_path, "--json"
    report = json.loads(run("symbols", "study", datasets / "symbols/test", *options).stdout)
    assert (report["training_images"], report["test_images"]) == (20, 10)
    assert len(report["trials"]) == 10
    gl, dgl, ndgl = report["table"]
    assert dgl["rate"] > ndgl["rate"]
    assert dgl["concepts"] < gl["concepts"]
    written = {path.name for path in tmp_path.iterdir()}
    assert written == {"table-1.csv", "trials.csv", "figure-1.png", "figure-2.png"}


def test_the_papers_own_settings_say_when_there_is_nothing_to_filter(run, datasets, tmp_path):
    paper = "--rows image --rule exact --descriptor sift --augment 0 --prune 5"
    options = *paper.split(), "--words", 800, "--theta", 1, "-o", tmp_path
    lone = run("symbols", "study", datasets / "symbols/train", *options)
    several = run("symbols", "study", datasets / "symbols/test", *options, "--json")
    assert "words (of 800 asked for)" in lone.stdout
    assert ["DGL equals GL" in each.stderr for each in (lone, several)] == [True, False]
    gl, dgl, _ = json.loads(several.stdout)["table"]
    assert dgl["concepts"] < gl["concepts"]
    assert dgl["learned_words"] < dgl["words"] == 800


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


def test_the_demo_compares_the_three_lattices(run, tmp_path, small_demo):
    report = json.loads(run("demo", "-o", tmp_path, "--json").stdout)
    gl, dgl, ndgl = report["results"]
    assert report["classes"] >= 50
    assert dgl["accuracy"] > 0.9 > ndgl["accuracy"]
    assert dgl["concepts"] < (gl["concepts"] or report["max_concepts"])
    assert "nor-gate" in (tmp_path / "lattice.html").read_text("utf-8")
    assert len(GaloisLatticeClassifier.load(report["model"]).classes_) == report["classes"]
