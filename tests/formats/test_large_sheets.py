import re
import zipfile

import pytest
from xlsxwriter import Workbook

from fca import Context, InputError, LimitError


def workbook(path, cells, edit=lambda xml: xml):
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        for place, value in cells.items():
            sheet.write(place, value, book.add_format({"bold": True}))
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in members.items():
            archive.writestr(name, edit(xml) if "worksheets/" in name else xml)
    return path


@pytest.mark.parametrize("near", [{}, {"A1": "a"}])
@pytest.mark.parametrize("far", ["XFD1048576", "XFD3000", "AT1048576"])
def test_a_far_cell_is_refused_before_it_fills_the_memory(tmp_path, near, far):
    def without_dimension(xml):
        return re.sub(rb"<dimension[^>]*>", b"", xml)

    with pytest.raises(LimitError, match=far):
        Context.read(workbook(tmp_path / "a.xlsx", near | {far: "b"}, without_dimension))


def test_a_far_cell_that_does_not_state_its_place(tmp_path):
    def unplaced(xml):
        return xml.replace(b'<c r="XFD1048576"', b"<c/>" * 16_000 + b"<c")

    with pytest.raises(LimitError, match="far from the others"):
        Context.read(workbook(tmp_path / "a.xlsx", {"XFD1048576": "b"}, unplaced))


def test_a_far_cell_that_is_only_formatted_is_no_obstacle(tmp_path):
    path = workbook(tmp_path / "a.xlsx", {"B1": "a", "A2": "g", "B2": "X", "XFD1048576": None})
    assert Context.read(path) == Context([[1]], "g", "a")


def test_a_workbook_that_unpacks_to_far_more_is_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", {"A1": "a"}, lambda xml: xml + b" " * 51_000_000)
    with pytest.raises(LimitError, match="unpacks to"):
        Context.read(path)


def test_a_zip_of_an_unknown_version_is_damaged(tmp_path):
    path = workbook(tmp_path / "a.xlsx", {"A1": "a"})
    path.write_bytes(re.sub(rb"(?s)(?<=PK\x01\x02..).", b"\xff", path.read_bytes()))
    with pytest.raises(InputError, match="is damaged"):
        Context.read(path)
