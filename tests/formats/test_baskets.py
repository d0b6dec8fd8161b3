import pandas as pd
import pytest

from fca import Context, InputError, LimitError

CROSSES, ITEMS = [[1, 0, 0], [1, 1, 1], [0, 1, 0]], ["bun", "jam", "tea"]


@pytest.mark.parametrize(
    ("name", "content", "options", "objects"),
    [
        ("a.csv", "bun\njam, tea, bun, tea\n\njam\n", {}, "123"),
        ("a.csv", "Item 1;Item 2;Item 3\nbun;;\nbun;jam;tea\njam;;", {"header": True}, "123"),
        ("a.dat", "bun\nbun  jam tea \njam", {}, "123"),
        ("a.tsv", "g\tbun\nh\tbun\tjam\ttea\ni\tjam", {"names": "1"}, "ghi"),
        ("a.csv", "x,who\nbun,g\njam,h,tea,bun\njam,i", {"header": True, "names": "who"}, "ghi"),
    ],
)
def test_baskets_as_people_save_them(read, name, content, options, objects):
    assert read(content, name, format="baskets", **options) == Context(CROSSES, objects, ITEMS)


def test_a_likely_header_is_reported(read, caplog):
    read("Item 1,Item 2\nbun,jam\njam\n", format="baskets")
    assert "give --header" in caplog.text


def test_baskets_are_written_only_as_lossy(tmp_path):
    context, path = Context(CROSSES, "123", ["=bun", "jam; red", "tea"]), tmp_path / "a.csv"
    with pytest.raises(InputError, match="--lossy"):
        context.write(path, "baskets")
    context.write(path, "baskets", lossy=True)
    assert Context.read(path, "baskets") == context


def test_sets_in_memory():
    sets = [{"bun"}, {"tea", "jam", "bun"}, {"jam"}]
    assert Context(sets) == Context(CROSSES, None, ITEMS)
    assert Context(dict(zip("ghi", sets, strict=True))) == Context(CROSSES, "ghi", ITEMS)
    lists = list(map(sorted, sets))
    for table in (lists, pd.DataFrame({"items": lists})):
        with pytest.raises(InputError, match="as a set of names"):
            Context(table)


@pytest.mark.parametrize("suffix", ["cxt", "slf", "csv", "tsv"])
def test_a_large_shop_is_not_spelled_out_cell_by_cell(tmp_path, suffix):
    context = Context([{f"item {number}"} for number in range(25_000)])
    with pytest.raises(LimitError, match="625,000,000 cells"):
        context.write(tmp_path / f"shop.{suffix}")
