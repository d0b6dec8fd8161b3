"""Every command, with each of its inputs spoiled and each of its outputs blocked."""

import json
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import time
import zipfile
import zlib
from contextlib import contextmanager
from pathlib import Path

import click
import pytest

import fca.files
from cli.main import main

resource = pytest.importorskip("resource")

# Inputs stand in brackets, and outputs are named "out".
COMMANDS = [
    "demo -o out",
    "info [a.cxt]",
    "info [a.lattice]",
    "info [trails.xlsx]",
    *(f"lattice [a.cxt] -o out.{suffix}" for suffix in ["svg", "png", "pdf", "html", "lattice"]),
    "lattice a.cxt --layout [layout.json] -o out.tex",
    "concepts [a.lattice] -o out.csv",
    "query [a.cex]",
    "aoc [a.json] -o out.tsv",
    "arrows [a.slf] -o out.tsv",
    "implications [a.cxt] -o out.json",
    "rules [a.cxt] -o out.csv",
    "generators [a.cxt] -o out.tsv",
    "check [a.cxt] --then flies",
    "check --follows-from [basis.json] --if swims --then hunts",
    "explore [a.exploration] -o out.cxt",
    "explore [a.cxt] --save out.exploration",
    *(f"convert [a.cxt] out.{suffix}" for suffix in ["xlsx", "cex", "csv"]),
    "scale [trails.csv] -o out.toml",
    "scale trails.csv --scales [scales.toml] -o out.cxt",
    "reduce [a.cxt] -o out.cxt",
    "subcontext [a.cxt] -a flies -o out.cxt",
    "transpose [a.cxt] -o out.cxt",
    "appose [flies.cxt] [swims.cxt] -o out.cxt",
    "add [bat.cxt] [otter.cxt] -o out.lattice",
    "symbols generate -s door -o out",
    "symbols train [symbols] --augment 3 -o out.model",
    "symbols add [symbols.model] [door.png] --label gate -o out.model",
    "symbols classify [symbols.model] [door.png] -o out.csv",
    "symbols evaluate [symbols.model] [symbols] -o out",
    "symbols explain [symbols.model] [door.png] -o out.html",
    "symbols lattice [symbols.model] -o out.svg",
    "symbols study [symbols] --words 50 --theta 0.5 --augment 3 -o out",
    "spot generate -n 1 -o out",
    "spot index [book/pages] -o out",
    "spot search [pages.index] [book/initial.png] -o out.html",
    "spot evaluate [book] --plot out.png",
    "texture train [cloth] -o out.model",
    "texture classify [cloth.model] [felt.jpg]",
    "texture classify [felt.model] [felt.jpg] -o out",
    "texture evaluate [cloth]",
    "ocrf fit [pumps-normal.csv] -o out.model",
    "ocrf score [pumps.model] [pumps-new.csv] -o out.csv",
    "ocrf compare [pumps-labelled.csv] --methods gauss,parzen -o out.svg",
]
SET_UP = [
    *(f"convert a.cxt a.{suffix}" for suffix in ["cex", "json", "slf"]),
    "convert trails.csv trails.xlsx",
    "lattice a.cxt -o a.lattice",
    "lattice a.cxt -o layout.json",
    "implications a.cxt -o basis.json",
    "explore a.cxt --save a.exploration",
    "scale trails.csv -o scales.toml",
    *(f"subcontext a.cxt -a {name} -o {name}.cxt" for name in ["flies", "swims"]),
    *(f"subcontext a.cxt -g {name} -o {name}.cxt" for name in ["bat", "otter"]),
    "symbols train symbols --augment 3 -o symbols.model",
    "spot index book/pages -o pages.index",
    "texture train cloth -o cloth.model",
    "texture train cloth/felt -o felt.model",
    "ocrf fit pumps-normal.csv -o pumps.model",
]
STORED = (".lattice", ".model", ".exploration", ".index")
IMAGES = (".png", ".jpg")
WRITING = [command for command in COMMANDS if " out" in command]
INPUTS = [(command, name) for command in COMMANDS for name in re.findall(r"\[(.+?)\]", command)]


def words(command):
    return re.sub(r"[][]", "", command).split()


def output_of(command):
    return Path(re.search(r"\bout\S*", command)[0])


@pytest.fixture(scope="module")
def prepared(run, datasets, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared")
    shutil.copytree(datasets / "tables", folder, dirs_exist_ok=True)
    shutil.copytree(datasets / "pages", folder / "book")
    queries = folder / "book/queries.csv"
    queries.write_text("\n".join(queries.read_text().splitlines()[:2]))
    shutil.copy(datasets / "contexts/animals.cxt", folder / "a.cxt")
    shutil.copy(datasets / "symbols/test/door/001.png", folder / "door.png")
    shutil.copy(datasets / "textures/new/felt.jpg", folder)
    for name in "door", "lamp":
        shutil.copytree(datasets / "symbols/train" / name, folder / "symbols" / name)
    for name in "felt", "twill":
        shutil.copytree(datasets / "textures/classes" / name, folder / "cloth" / name)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for command in SET_UP:
            assert run(*command.split()).exit_code == 0, command
    return folder


@pytest.fixture
def desk(prepared, tmp_path, monkeypatch):
    shutil.copytree(prepared, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(result, *mentioned):
    """One sentence for each bad file, last on standard error."""
    lines = result.stderr.splitlines()
    errors = [line for line in lines if line.startswith("Error: ")]
    assert result.exit_code in (1, 2), result.output
    assert errors == lines[-max(len(errors), 1) :] != []
    assert all(each.endswith((".", "?")) and "Errno" not in each for each in errors)
    for text in mentioned:
        assert str(text) in result.stderr


def commands_below(group, path=()):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_below(command, (*path, name))
        else:
            yield " ".join((*path, name))


@pytest.mark.parametrize("name", list(commands_below(main)))
def test_each_command_is_tried_here_and_has_an_example_and_json(run, name):
    assert any(command.startswith(f"{name} ") for command in COMMANDS)
    usage = run(*name.split(), "--help").stdout
    assert re.search(rf"Examples?:\n +fca {name}", usage)
    assert "--json" in usage


def _files(path):
    if path.is_file():
        return [path]
    return [each for each in path.rglob("*") if each.is_file() and each.stat().st_size]


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def empty(path):
    was_folder = path.is_dir()
    remove(path)
    path.mkdir() if was_folder else path.touch()


def truncate(path):
    for file in _files(path):
        file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def swap_file_and_folder(path):
    was_folder = path.is_dir()
    remove(path)
    path.write_text("a note\n") if was_folder else path.mkdir()


def swap_kind(path):
    other = Path("a.lattice" if path.suffix in (*IMAGES, ".model", ".index") else "door.png")
    for file, data in [(file, other.read_bytes()) for file in _files(path)]:
        file.write_bytes(b"a note\n" if file.suffix in IMAGES else data)


def flip_a_bit(path):
    for file in _files(path):
        data = bytearray(file.read_bytes())
        data[data.index(b'"fields"') + 20 if file.suffix != ".shard" else 1] ^= 4
        file.write_bytes(data)


def postdate(path):
    file = path / "catalogue" if path.is_dir() else path
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["header.json"] = json.dumps(json.loads(members["header.json"]) | {"version": 99})
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def inflate(path):
    """Make each image claim ten billion pixels."""
    png = bytearray(Path("book/initial.png").read_bytes())
    png[16:24] = struct.pack(">II", 100_000, 100_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    for file in _files(path):
        if file.suffix in IMAGES:
            file.write_bytes(png)


def spoilings(name):
    suffix = Path(name).suffix
    yield from [(remove, ""), (empty, ""), (swap_file_and_folder, ""), (swap_kind, "")]
    if suffix != ".csv":  # half a table can be a table
        yield truncate, ""
    if suffix in STORED:
        yield from [(flip_a_bit, "damaged"), (postdate, "upgrade fca-symbols")]
    if suffix in ("", *IMAGES):
        yield inflate, "pixels"


@pytest.mark.parametrize(
    ("command", "name", "spoil", "cause"),
    [
        pytest.param(command, name, spoil, cause, id=f"{command}: {spoil.__name__} {name}")
        for command, name in INPUTS
        for spoil, cause in spoilings(name)
    ],
)
def test_a_spoiled_input_is_named(run, desk, command, name, spoil, cause):
    spoil(Path(name))
    before = contents()
    assert_refused(run(*words(command)), name, cause)
    assert contents().items() >= before.items()


@pytest.mark.parametrize("command", WRITING)
def test_an_output_below_a_file_is_refused(run, desk, command):
    output = "a.cxt" / output_of(command)
    assert_refused(run(*words(command.replace(" out", " a.cxt/out"))), output)


@pytest.mark.parametrize("command", WRITING)
def test_an_output_of_the_other_kind_is_left_alone(run, desk, command):
    output = output_of(command)
    output.mkdir() if output.suffix else output.write_text("mine")
    before = contents()
    assert_refused(run(*words(command)), output)
    assert contents() == before


@pytest.mark.parametrize(
    "command",
    [
        "transpose a.cxt -o link.cxt",
        "scale trails.csv --scales scales.toml -o scales.toml",
        "convert trails.csv --to cxt --scales scales.toml scales.toml",
        "lattice a.cxt --min-support 3 --layout layout.json -o layout.json",
    ],
)
def test_no_input_is_written_over(run, desk, command):
    Path("link.cxt").symlink_to("a.cxt")
    before = contents()
    assert_refused(run(*command.split()), "is the input too")
    assert contents() == before


def test_a_file_in_a_closed_folder_is_refused_before_the_job(run, desk, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _: not Path(path).is_dir())
    assert_refused(run("convert", "a.cxt", "bat.cxt"), "bat.cxt may not be written")


def test_an_output_is_written_through_its_link(run, desk):
    Path("link.cxt").symlink_to("b.cxt")
    assert run("convert", "a.cxt", "link.cxt").exit_code == 0
    assert fca.Context.read("b.cxt") == fca.Context.read("a.cxt")
    Path("loop.cxt").symlink_to("loop.cxt")
    assert_refused(run("convert", "a.cxt", "loop.cxt"), "loop.cxt")


@contextmanager
def full_disk():
    """Writes fail after a few bytes of any file."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (16, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("command", WRITING)
def test_a_full_disk_keeps_the_earlier_result(run, desk, command, small_demo):
    output = output_of(command)
    assert run(*words(command)).exit_code == 0
    if "generate" in command:
        remove(output)
    elif "spot index" in command:
        shutil.copy("book/pages/001.jpg", "book/pages/004.jpg")
    before = contents()
    with full_disk():
        result = run(*words(command))
    assert_refused(result, "too large")
    assert contents() == before


@pytest.mark.parametrize("command", [each for each in WRITING if output_of(each).suffix])
def test_ctrl_c_while_writing_keeps_the_earlier_result(run, desk, monkeypatch, command):
    def interrupt(*_):
        raise KeyboardInterrupt

    if output_of(command).suffix != ".exploration":
        output_of(command).write_text("earlier")
    before = contents()
    monkeypatch.setattr(fca.files.Path, "replace", interrupt)
    result = run(*words(command))
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (1, "Aborted!")
    assert contents() == before


@pytest.fixture(scope="module")
def explosion(tmp_path_factory):
    """A context of 2^40 concepts."""
    path = tmp_path_factory.mktemp("explosion") / "all.dat"
    path.write_text("".join(" ".join(map(str, {*range(40)} - {n})) + "\n" for n in range(40)))
    return path


def heed_ctrl_c():
    """A shell has the jobs that it starts in the background ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start(*arguments, program="from cli.main import main; main()", **streams):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c, **streams
    )


def last_words(process):
    try:
        lines = process.communicate(timeout=60)[1].splitlines()
    finally:
        process.kill()
    return [line for line in lines if line and not line.startswith("Compiling")]


def test_a_closed_pipe_ends_a_listing_quietly(explosion):
    process = start("concepts", explosion, "--max-concepts", 0, stdout=subprocess.PIPE)
    assert process.stdout.readline().startswith("support")
    process.stdout.close()
    assert last_words(process) == []


def test_a_pipe_may_be_named_as_the_output(datasets):
    source = datasets / "contexts/animals.cxt"
    process = start("convert", source, "/dev/stdout", "--to", "cxt", stdout=subprocess.PIPE)
    assert process.communicate(timeout=60)[0].startswith("B\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not Unicode")
@pytest.mark.parametrize(
    ("encoding", "command", "printed"),
    [
        ("cp1252", "scale a.csv", '"日本"'),
        ("cp1252", "scale a.csv -o a.toml", r"\u65e5\u672c"),
        ("utf-8", "convert a.csv caf\udce9.cxt", r"caf\udce9.cxt"),
    ],
)
def test_names_that_the_locale_cannot_spell(tmp_path, encoding, command, printed):
    (tmp_path / "a.csv").write_text("name,land\ng,日本\nh,Peru\n", "utf-8")
    locale = os.environ | {"PYTHONIOENCODING": encoding}
    process = start(*command.split(), stdout=subprocess.PIPE, cwd=tmp_path, env=locale)
    assert printed in process.communicate(timeout=60)[0]
    assert process.returncode == 0


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["info", "concepts"])
def test_a_full_standard_output_is_reported(datasets, command):
    with Path("/dev/full").open("w") as full:
        process = start(command, datasets / "contexts/animals.cxt", stdout=full)
        assert last_words(process) == ["Error: No space left on device."]
    assert process.returncode == 1


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 1), ("SIGTERM", 143)])
def test_a_signal_that_lands_in_a_finaliser_still_ends_the_job(name, status):
    program = f"""
import signal, time
from cli.main import main

class Litter:
    def __del__(self):
        signal.raise_signal(signal.{name})

@main.command()
def job():
    Litter()
    for _ in range(1000):
        time.sleep(0.01)

main(["job"])
"""
    process = start(program=program)
    assert last_words(process) in ([], ["Aborted!"])
    assert process.returncode == status


@pytest.mark.parametrize(("number", "said"), [(signal.SIGINT, ["Aborted!"]), (signal.SIGTERM, [])])
def test_a_signal_ends_a_listing_and_leaves_no_draft(explosion, tmp_path, number, said):
    (output := tmp_path / "out.tsv").write_text("earlier")
    process = start("concepts", explosion, "--max-concepts", 0, "-o", output)
    while process.poll() is None and not any(each.stat().st_size for each in tmp_path.glob(".*")):
        time.sleep(0.02)
    process.send_signal(number)
    assert last_words(process) == said
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(output, "earlier")]
