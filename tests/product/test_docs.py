"""The manual's examples run, in the order of their page, and print what they show."""

import doctest
import re
import runpy
import shlex
import shutil
from pathlib import Path

import click
import pytest

from cli.main import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PLACEHOLDER = re.compile(r"\b(DIR|HOST)\b")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run_commands(run, text):
    """Lines that begin with `fca`, or with `$ fca` and are followed by their output."""
    for prompt, command, shown in re.findall(
        r"^(\$ )?fca (.*)\n((?:(?!\$ |fca ).*\n)*)", text, re.M
    ):
        if not PLACEHOLDER.search(command):
            result = run(*shlex.split(command, comments=True))
            assert result.exit_code == 0, f"fca {command}\n{result.output}"
            if prompt and shown:
                assert result.stdout.split() == shown.split()


def run_python(text, names, page):
    if text.startswith(">>> "):
        session = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
        assert not doctest.DocTestRunner().run(session, clear_globs=False).failed
        names |= session.globs
    elif not PLACEHOLDER.search(text):
        exec(text, names)


@pytest.mark.parametrize("page", [*filter(blocks, PAGES)], ids=lambda page: page.name)
def test_examples_run(run, page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in blocks(page):
        if language == "python":
            run_python(text, names, page)
        elif language in ("sh", "console"):
            run_commands(run, text)


def help_examples(command):
    yield from re.findall(r"^ +fca (.*)", command.help, re.MULTILINE)
    for each in getattr(command, "commands", {}).values():
        yield from help_examples(each)


@pytest.mark.parametrize("example", sorted(set(help_examples(main))))
def test_an_example_in_the_help_is_well_formed(example):
    command, words = main, shlex.split(example)
    while isinstance(command, click.Group):
        command = command.commands[words.pop(0)]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        command.make_context(example, list(words))
    assert all((ROOT / word).exists() for word in words if word.startswith("datasets/"))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "datasets/README.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_api_reference_is_current():
    reference = runpy.run_path(str(ROOT / "docs/make_api.py"))["reference"]
    assert (ROOT / "docs/api.md").read_text("utf-8") == reference(), "run python docs/make_api.py"
