import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fca
from fca.extras import MissingExtraError, require

TRANSPOSE = """
import logging, fca
logging.basicConfig(level="INFO", format="%(message)s")
print(fca.Context([[1, 0], [1, 1]]).transpose().crosses)
"""


def python(code, folder=None, **variables):
    environment = {name: os.environ[name] for name in os.environ.keys() - {"NUMBA_CACHE_DIR"}}
    finished = subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env=environment | variables,
        capture_output=True,
        text=True,
    )
    return finished.stdout, finished.stderr


@pytest.fixture
def read_only_install(tmp_path):
    """A copy of the package in which no cache can be made, even by root."""
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(fca.__file__).parent, tmp_path / "fca", ignore=skipped)
    (tmp_path / "fca/kernels/__pycache__").touch()
    return lambda home, before="": python(
        before + TRANSPOSE, tmp_path, HOME=str(home), XDG_CACHE_HOME=str(home)
    )


def test_a_read_only_install_keeps_its_kernels_at_home(read_only_install, tmp_path):
    first, second = (read_only_install(tmp_path / "home") for _ in range(2))
    assert first == ("3\n", "Compiling kernels; later runs will reuse them.\n")
    assert second == ("3\n", "")


def test_without_a_home_the_remedy_is_named(read_only_install):
    result, notice = read_only_install(os.devnull)
    assert result == "3\n"
    assert "NUMBA_CACHE_DIR" in notice


def test_a_full_home_does_not_stop_the_job(read_only_install, tmp_path):
    pytest.importorskip("resource")
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))"
    assert read_only_install(tmp_path / "home", full)[0] == "3\n"


def test_a_cached_kernel_runs_without_the_compiler():
    code = TRANSPOSE + "import sys; print('numba.np.arraymath' in sys.modules)"
    python(code)
    assert python(code) == ("3\nFalse\n", "")


def test_help_loads_no_heavy_library():
    loaded, _ = python("import sys, cli.main; print(*sys.modules)")
    assert "click" in loaded.split()
    assert not {"numpy", "numba", "sklearn", "cv2", "rich", "matplotlib"} & set(loaded.split())


@pytest.mark.parametrize(
    ("extra", "library"),
    {"pdf": "pypdfium2", "cluster": "distributed", "pandas": "pandas"}.items(),
)
def test_a_missing_extra_names_the_command_that_installs_it(monkeypatch, extra, library):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(MissingExtraError, match=rf'run: pip install "{library}>=[\d.]+"$'):
        require(library, extra, "This")
