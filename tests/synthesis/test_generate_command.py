import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cli.symbols.generate import generate as command
from cli.symbols.group import symbols
from fca.errors import InputError
from symbols.synthesis import MODELS, PRESETS, samples, write_samples
from symbols.synthesis.pages import write_pages


@pytest.fixture
def generate(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(symbols.commands, "generate", command)
    return lambda *arguments: run("symbols", "generate", *arguments)


def tree(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


@pytest.mark.parametrize("preset", ["combined", "clutter"])
def test_files_hold_the_images_of_the_api(generate, preset):
    options = ["-s", "diode, Door,", "-n", 2, "-d", preset, "--seed", 5, "--size", 259]
    result = generate("-o", "new/é set", *options, "--json")
    assert json.loads(result.stdout) == {
        "folder": "new/é set",
        "classes": 2,
        "images": 4,
        "degradation": preset,
        "size": 259,
        "seed": 5,
    }
    paths = sorted(Path("new/é set").glob("*/*"))
    for path, (name, image) in zip(
        paths, samples(["diode", "door"], 2, preset, 5, 259), strict=True
    ):
        assert path.parent.name == name
        with Image.open(path) as stored:
            assert np.array_equal(stored.convert("L"), image)


def test_an_empty_folder_is_filled_in_place_and_clean_needs_one_image(generate):
    assert generate("-o", ".", "-s", "door", "-d", "Clean").exit_code == 0
    assert tree(Path()) == ["door", "door/001.png"]


@pytest.mark.parametrize("output", ["mine", "mine/notes.txt", "mine/notes.txt/in", "gone/../mine"])
def test_existing_files_are_left_alone(generate, tmp_path, output):
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("kept")
    result = generate("-o", output, "-s", "door")
    assert result.exit_code == 1
    assert output in result.stderr
    assert tree(tmp_path) == ["mine", "mine/notes.txt"]
    assert Path("mine/notes.txt").read_text() == "kept"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "a/b", "-s", "door,dor"], "'dor'"),
        (["-o", "a/b", "-s", ""], "''"),
        (["-o", "a/b", "-d", "blur"], "'blur'"),
        (["-o", "a/b", "--size", 8], "from 32 to 4096"),
        (["-o", "a/b", "--number", 0], "--number"),
        (["-o", "a/b", "--seed", -1], "--seed"),
        ([], "-o DIR"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(generate, tmp_path, options, cause):
    result = generate(*options)
    assert result.exit_code != 0
    assert cause in result.stderr
    assert tree(tmp_path) == []


@pytest.mark.parametrize("output", [".", "a/b"])
def test_an_interrupted_run_leaves_nothing(tmp_path, output):
    def interrupt(stage, done, total):
        if done >= 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_samples(tmp_path / output, progress=interrupt)
    assert tree(tmp_path) == []


def test_a_file_that_arrives_meanwhile_is_not_mixed_with(tmp_path):
    with pytest.raises(InputError, match=r"already holds late\.txt"):
        write_samples(tmp_path, ["door"], progress=lambda *_: (tmp_path / "late.txt").touch())
    assert tree(tmp_path) == ["late.txt"]


@pytest.mark.parametrize(
    "write",
    [
        partial(write_samples, names=["door", "diode"], per_class=9, degradation="combined"),
        partial(write_pages, count=16, width=360, height=440),
    ],
)
def test_threads_write_the_same_files(tmp_path, write):
    def contents(threads):
        folder = tmp_path / str(threads)
        write(folder, n_jobs=threads)
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    alone = contents(1)
    assert len(alone) == 18
    assert contents(3) == alone


def test_symbols_and_degradations_can_be_looked_up(generate):
    assert generate("--list").stdout.split() == list(MODELS)
    assert json.loads(generate("--list", "-s", "led", "--json").stdout) == {"symbols": ["led"]}
    option = generate("--help").stdout.split("--degradation NAME")[1].split("--size")[0]
    assert all(preset in option for preset in PRESETS)


def test_the_example_images_are_what_their_readme_commands_make(generate, datasets):
    readme = (datasets / "README.md").read_text(encoding="utf-8")
    names = re.search(r"^names=(.+)", readme, re.MULTILINE)[1]
    for options in re.findall(r"^fca symbols generate (.+)", readme, re.MULTILINE):
        generate(*options.replace("$names", names).split())
    made = Path("datasets/symbols")
    assert tree(made) == tree(datasets / "symbols")
    for path in made.rglob("*.png"):
        with Image.open(path) as new, Image.open(datasets.parent / path) as stored:
            difference = np.asarray(new.convert("L"), int) - stored.convert("L")
        # Another OpenCV may round the edges of strokes differently.
        assert np.abs(difference).mean() < 2, path
