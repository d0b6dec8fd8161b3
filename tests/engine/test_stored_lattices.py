from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca
from fca import storage
from fca.files import replacing
from tests import naive


@pytest.fixture
def stored(tmp_path):
    fca.Context(naive.random_table(20, 8, 0.5)).lattice().export(tmp_path / "a.lattice")
    return tmp_path / "a.lattice"


@settings(max_examples=40)
@given(naive.tables(), st.sampled_from([0, 0, 2, 500]))
def test_round_trip(tmp_path_factory, table, min_support):
    path = tmp_path_factory.mktemp("stored") / "any name"
    names = [f'é"{number}\n' for number in range(table.shape[1])]
    lattice = fca.Context(table, attributes=names).lattice(min_support)
    lattice.save(path)
    opened = fca.Lattice.open(path)
    assert (opened.context, opened.min_support) == (lattice.context, lattice.min_support)
    assert list(opened) == list(lattice)
    assert np.array_equal(opened.edges, lattice.edges)
    assert np.array_equal(opened.supports, lattice.supports)


def test_format_version_1_opens():
    lattice = fca.Lattice.open(Path(__file__).with_name("version-1.lattice"))
    assert (len(lattice), len(lattice.edges)) == (20, 35)
    assert lattice.find(["swims", "hunts"]).extent[:2] == ("otter", "platypus")


def test_arrays_are_mapped_and_aligned(stored):
    supports = fca.Lattice.open(stored).supports
    assert any(isinstance(base, np.memmap) for base in (supports.base, supports.base.base))
    assert supports.ctypes.data % 64 == 0


def test_any_damaged_byte_is_harmless_or_reported(stored):
    good, expected = stored.read_bytes(), fca.Lattice.open(stored).edges
    refusals = []
    for place in range(0, len(good), 7):
        with replacing(stored) as stream:
            stream.write(good[:place] + bytes([good[place] ^ 0x5A]) + good[place + 1 :])
        try:
            assert np.array_equal(fca.Lattice.open(stored).edges, expected)
        except fca.InputError as error:
            refusals.append(str(error))
    assert set(refusals) == {f"{stored} is damaged or is not a lattice; make it again."}


@pytest.mark.parametrize("name", ["parents", "gains_items", "covers_items", "rows_starts"])
def test_indices_out_of_range_are_refused(stored, name):
    with storage.opened(stored, "lattice", 1) as (_, fields, arrays):
        arrays[name][1] = 10**6
    storage.save(stored, "lattice", 1, fields, arrays)
    with pytest.raises(fca.InputError, match="damaged"):
        fca.Lattice.open(stored)


@pytest.mark.parametrize(
    ("kind", "version", "message"), [("lattice", 2, "upgrade"), ("model", 1, "holds a model")]
)
def test_newer_version_and_other_kind(stored, kind, version, message):
    storage.save(stored, kind, version, {}, {})
    with pytest.raises(fca.InputError, match=message):
        fca.Lattice.open(stored)


def test_a_failed_write_keeps_the_old_file(stored):
    def fail_midway():
        with replacing(stored) as stream:
            stream.write(b"half")
            raise OSError(28, "No space left on device")

    before = stored.read_bytes()
    with pytest.raises(OSError, match=r"a\.lattice"):
        fail_midway()
    assert stored.read_bytes() == before
    assert list(stored.parent.iterdir()) == [stored]
