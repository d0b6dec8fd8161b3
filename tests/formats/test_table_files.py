import pytest
from xlsxwriter import Workbook

from fca import Context, InputError

CROSSES = ",a,b,ç\n007,X,,\nNA,,X,X\n=1+1,,,\n"
CLEAN = Context([[1, 0, 0], [0, 1, 1], [0, 0, 0]], ["007", "NA", "=1+1"], "abç")
VALUES = "name,café,size,ok\n007,NA,1.5,yes\nNA,EU,1200.25,no\n=1+1,EU,,yes\nb,,3,no\n"

SAVES = {
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "thousands": lambda text: text.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "tabs": lambda text: text.replace(",", "\t"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "title": lambda text: "Survey\n" + text,
    "title with a comma": lambda text: "Survey, 2031\n" + text,
    "padded title": lambda text: "Survey,,,\n,,,\n" + text,
    "title over semicolons": lambda text: "Survey, spring, 2031\n" + text.replace(",", ";"),
    "separator hint": lambda text: "sep=;\n" + text.replace(",", ";"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n,,,\n"),
    "empty columns": lambda text: "".join(f",{line},\n" for line in text.splitlines()),
    "spaces": lambda text: text.replace(",", " , "),
    "full width": lambda text: text.replace("X", "\uff38").replace("1.5", "\uff11\uff0e\uff15"),
    "letter case": lambda text: text.replace("X", "x").replace("yes", "YES"),
    "title of three cells": lambda text: "Survey, spring, north\n" + text,
    "note": lambda text: text + "\nSource: a survey,,,\n",
    "several notes": lambda text: text + "\nX = present,,,\nNote: a draft,,,\nSource: us,,,\n",
    "notes under totals": lambda text: text + "Total,,1204.75,2\nDraft,,,\n",
    "footnote": lambda text: text + "* Sizes are rough,,,\nDraft\n",
    "a page of notes": lambda text: text + "\nNotes:\n" + "Rough\n" * 30,
    "closing sentence": lambda text: text + "\nCopied from the parish register\n",
    "totals": lambda text: text + "Total,,1204.75,2\n",
}


@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_the_way_a_table_is_saved_does_not_matter(read, save):
    assert read(save(CROSSES)) == CLEAN
    scaled = read(save(VALUES))
    assert scaled.objects == ("007", "NA", "=1+1", "b")
    assert [scaled.intent(name) for name in scaled.objects] == [
        ("café=NA", "size>=1.5", "ok"),
        ("café=EU", "size>=1.5", "size>=3", "size>=1200.25"),
        ("café=EU", "ok"),
        ("size>=1.5", "size>=3"),
    ]


@pytest.mark.parametrize(
    "marks", ["1 0", "True false", "yes No", "y n", "✓ ✗", "✔️ -", "x .", "1.0 0.0", "1e+00 0e+00"]
)
def test_spellings_of_crosses(read, marks):
    yes, no = marks.split()
    context = read(f";a;b\ng;{yes};{no}\nh;{no};{yes}\n")
    assert context == Context([[1, 0], [0, 1]], "gh", "ab")
    assert len(context.lattice()) == 4


@pytest.mark.parametrize("values", ["x y", "✓ x", "f m", "1 2", "blue brown"])
def test_other_values_are_never_crosses(read, values):
    first, second = values.split()
    context = read(f",a\ng,{first}\nh,{second}\n")
    assert (context.intent("g"), context.intent("h")) == ((f"a={first}",), (f"a={second}",))


@pytest.mark.parametrize(
    ("content", "options", "objects", "attributes"),
    [
        ("id,a,b\n1,1,0\n0,0,1", {}, "10", "ab"),
        ("name,a,b\ng,1,0\ng,0,1", {}, "gg", "ab"),
        ("year,a,b\n9,1,0\n5,0,1", {}, "95", "ab"),
        ("a,b\n1,0\n0,1", {}, "12", "ab"),
        ("a,b,name\n1,0,g\n0,1,h", {}, "gh", "ab"),
        ("a,b,who\n1,0,g\n0,1,h", {"names": "who"}, "gh", "ab"),
        ("g,a\nTotal,7", {"format": "pairs"}, ["g", "Total"], "a7"),
        ("name,x,y\ng,X,\nh,,X", {}, "gh", "xy"),
        ("name,3,4\ng,1,0\nh,0,1", {}, "gh", "34"),
        ("1,0\n0,1", {"header": False}, "12", "12"),
        ("object,attribute\ng,a\nh,b", {}, "gh", "ab"),
        ("g,a\nh,b\ng,a", {}, "gh", "ab"),
        ("1,5\n2,6", {"format": "pairs"}, "12", "56"),
        ("who,what\ng,a\nh,b", {"format": "pairs", "header": True}, "gh", "ab"),
    ],
)
def test_names_are_found(read, content, options, objects, attributes):
    assert read(content, **options) == Context([[1, 0], [0, 1]], objects, attributes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (",a,b\n\ng,X\nh,X,X", "line 3: the row has 2 cells"),
        (",a,b\ng,X,X\nh,X,X,X", "line 3: the row has 4 cells"),
        ("name,a,b\ng,X,X,note\nh,X,X", "line 2: the row has 4 cells"),
        (',a,b\ng,X,X\n"h,X,X\n', "line 3: a cell cannot be read"),
        ("name,a,,b\ng,X,X,", "line 1: column 3 has values but no name"),
        (",a,b\ng,X,X\n,X,", "line 3: the row has no name"),
        ("1,0,1\n0,1,1\n1,1,0", "line 1: the first row looks like values"),
        ("g,X,X\nh,,X", "line 1: the first row looks like values"),
        ("5.1,3.5,oak\n4.9,3.0,elm", "line 1: the first row looks like values"),
        ("g1,m1\ng2,m2\ng2,m3", "--format pairs"),
        (
            "name;w\ng;1,234\nh;2,500",
            "line 2: '1,234' in column 'w' may have decimals or thousands",
        ),
        ("name;w\ng;1,5\nh;2.5", "line 3: '2.5' in column 'w' is not a number like the others"),
        ("w\n1\n2\n3\n4\n5\n6\n7\n1O", "line 9: '1O' in column 'w' is not a number"),
        (",a,b\ng,True,False\nh,False,True\ni,True,Fal", "line 4: 'Fal' in column 'b'"),
        (",a,a\ng,red,red\nh,red,blue", "two columns named 'a'"),
        ("name,w\ng,1,5\nh,2,5", "line 2: the row has 3 cells"),
        (
            "Survey, spring, 2031\nname,a,b\ng,X,\nh,,X",
            "line 2: the row looks like a second header",
        ),
        (",a,b\n", "no rows follow"),
        ("name,kind,w,h\n,,kg,cm\ng,oak,1,2\nh,elm,3,4", "line 2: the row looks like a second"),
        ("name,n,w,h\n,-,kg,cm\ng,5,1,2\nh,6,3,4", "line 2: the row looks like a second"),
        ("name,w,h\n,-,-\ng,1,2\nh,3,4", "line 2: the row looks like a second"),
        ("Survey\n\ncolour\nred\nblue\nred", "line 1: 'Survey' may be a title"),
        ("Survey\nheight\n1.5\n2\n3", "line 2: the row looks like a second header"),
        ("firm,staff,sales\nShell,80,300\nBP,70,200\nTotal,100,220", "line 4: 'Total' may be an"),
        ("grade,n\ngood,10\npoor,5\naverage,2\nnone,", "line 4: 'average' may be an object"),
        (",a,b\nemu,X,\nowl,X,X\n† Raphus cucullatus,,", "may be an object or a note"),
        ("name,kind,,\ng,oak,,see me\nh,elm,,\ni,oak,,", "column 4 has values but no name"),
        ("name,kind\ng,oak\nh,elm,,see me\ni,oak\nj,elm", "line 3: the row has 4 cells"),
        ("milk,bread,eggs\nmilk,eggs\n", "--format baskets"),
        ("bill,item\n" + "".join(f"{n},tea\n{n},bun\n" for n in range(10)), "pairs --header"),
    ],
)
def test_a_doubtful_table_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=r"table\.csv") as error:
        read(content)
    assert message in str(error.value)


@pytest.mark.parametrize(("decimal", "value"), [(",", "1.234"), (".", "1234")])
def test_the_decimal_mark_can_be_given(read, decimal, value):
    assert read("name;w\ng;1,234\nh;2,500", decimal=decimal).intent("g") == (f"w={value}",)


def test_rows_and_lines_are_kept_apart_in_a_long_file(read):
    body = "".join(f'"row\r\n{row}",{row % 2},1\r\n' for row in range(9000))
    context = read(",odd,all\r\n" + body)
    assert context.extent("odd") == tuple(f"row\r\n{row}" for row in range(1, 9000, 2))
    with pytest.raises(InputError, match="line 18002"):
        read(",odd,all\r\n" + body + "cut,1")


def test_workbooks(tmp_path):
    path = tmp_path / "book.xlsx"
    with Workbook(path) as book:
        book.add_worksheet("notes").write(0, 0, "Read me")
        for name in ("first", "second"):
            sheet = book.add_worksheet(name)
            sheet.write(0, 0, "Title")
            for row, cells in enumerate([[None, "a", name], ["007", True, 0], [7, False, 1]], 2):
                sheet.write_row(row, 1, cells)
    assert Context.read(path, sheet="second") == Context(
        [[1, 0], [0, 1]], ["007", "7"], ["a", "second"]
    )
    with pytest.raises(InputError, match="'first', 'second'; choose one with --sheet"):
        Context.read(path)
    with pytest.raises(InputError, match="has no sheet 'third'"):
        Context.read(path, sheet="third")


@pytest.mark.parametrize("separator", [",", "\t", ";", " "])
def test_r_leaves_out_the_corner_cell(read, separator):
    text = '"a","b"\n"g 1",1,0\n"h",0,1\n'.replace(",", separator)
    assert read(text) == Context([[1, 0], [0, 1]], ["g 1", "h"], "ab")


def test_a_short_first_row_is_not_always_a_header(read):
    assert read("a\tb\ng\tred\t1\nh\tred\t0\n").attributes == ("a=red", "b")
    assert read("Survey\tMay\n\n\n\ta\tb\ng\t1\t0\nh\t0\t1\n").attributes == ("a", "b")
    with pytest.raises(InputError, match="an empty one in the header"):
        read("a,b\ng,1,0\nh,0,1\n")


def test_categories_without_a_header_are_not_taken_for_one(read):
    text = "p,x,s\ne,x,s\ne,b,w\np,x,w\n"
    with pytest.raises(InputError, match="line 1: the first row looks like values"):
        read(text)
    assert read(text, header=False).shape == (4, 6)


@pytest.mark.parametrize("first", ["", "id", "Unnamed: 0", "PersonId"])
def test_names_are_preferred_to_row_numbers(read, first):
    assert read(f"{first},name,a,b\n0,g,1,0\n5,h,0,1\n9,i,0,0") == Context(
        [[1, 0], [0, 1], [0, 0]], "ghi", "ab"
    )


def test_the_column_of_names_may_stand_anywhere(read, datasets):
    path = datasets / "contexts/instruments.csv"
    rows = (line.partition(",") for line in path.read_text().splitlines())
    assert read("".join(f"{cells},{name}\n" for name, _, cells in rows)) == Context.read(path)


def test_a_first_column_of_categories_names_nothing(read):
    context = read("colour,size,ok\nred,1,x\nblue,2,\ngreen,1,\npink,2,\nred,1,x\n")
    assert context.extent("colour=red") == ("1", "5")


@pytest.mark.parametrize(
    ("content", "attributes"),
    [
        ('"","area"\n"g","EU"\n"h",NA\n', ["area=EU"]),
        ('"","area"\n"g","EU"\n"h","NA"\n', ["area=EU", "area=NA"]),
        (",sex,age\ng,male,3\nh,NA,NA\n", ["sex=male", "age=3"]),
        (",area,age\ng,EU,3\nh,NA,NA\n", ["area=EU", "area=NA", "age=3"]),
        (",sex\ng,male\nh,NA\n", ["sex=NA", "sex=male"]),
    ],
)
def test_na_is_missing_where_the_table_shows_it(read, caplog, content, attributes):
    assert list(read(content).attributes) == attributes
    assert ("NA counts as a value" in caplog.text) == any("=NA" in name for name in attributes)


def test_merged_cells_hold_for_each_of_their_rows(tmp_path):
    with Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:D2", "Survey")
        sheet.write_row("A3", ["name", "kind", "a", "b"])
        sheet.write_column("A4", ["g", "h"])
        sheet.merge_range("B4:B5", "oak")
        sheet.merge_range("C4:D4", "X")
    assert Context.read(tmp_path / "book.xlsx") == Context(
        [[1, 1, 1], [1, 0, 0]], "gh", ["kind=oak", "a", "b"]
    )


@pytest.mark.parametrize(
    ("above", "values"),
    [
        ("Survey\n\nc\n", "1 2 2 3"),
        ("Survey\n\nSpring\n\nc\n", "1 2 2 3 3 3 3 3 3 3 3 3"),
        ("# Exported in May\n# By us\nc\n", "red blue red"),
        ("c\n\n", "red blue red"),
        ("c\n\n", "1 2 2 3"),
    ],
)
def test_what_stands_above_a_single_column(read, above, values):
    body = values.replace(" ", "\n")
    assert read(above + body) == read("c\n" + body)


def test_a_header_may_begin_like_a_comment(read):
    assert read("# of rooms\n2\n3\n3").attributes == ("# of rooms=2", "# of rooms=3")


def test_an_object_without_crosses_is_no_closing_sentence(read):
    text = ",a,b\ng,X,\nh,,X\ni,X,X\nthe last of them,,\n"
    assert read(text).shape == read(text.replace("\n", "\n\n")).shape == (4, 2)


@pytest.mark.parametrize(
    ("content", "options", "objects"),
    [
        (",a,b\ny = x,X,\ny = 2x,,X\ny = 3x,,", {}, 3),
        (",a,b\nKey: C,X,\nKey: D,,X\nKey: E,,", {}, 3),
        ("law\nF = ma\nV = IR\nP = VI", {}, 3),
        ("age\n\nNA\n31\n32\n33", {}, 4),
        ("g,,\nh,X,\ni,X,X", {"header": False}, 3),
    ],
)
def test_rows_that_resemble_titles_and_notes_are_kept(read, content, options, objects):
    assert read(content, **options).shape[0] == objects


@pytest.mark.parametrize("footer", ["Total,-,$30,100%", "Mean,,$15.1,50%", "Total,2,,"])
def test_totals_may_have_units(read, footer):
    table = "name,kind,cost,share\ng,oak,$10,40%\nh,elm,$20,60%\n"
    assert read(table + footer) == read(table)


def test_a_qualtrics_export_has_three_header_rows(read):
    head, body = "ResponseId,Q1\n", "R_a,red\nR_b,blue\n"
    extra = 'Response ID,Which colour?\n"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}"\n'
    assert read(head + extra + body) == read(head + body)


def test_a_first_row_without_a_header_may_end_in_empty_cells(read):
    assert read("g,X,\nh,X,X\n", header=False) == Context([[1, 0], [1, 1]], "gh", "23")


def test_look_alike_names_in_pairs_are_one(read):
    context = read("Zo\u00eb,a b\nZoe\u0308,c\nh,a\u00a0b\n", format="pairs")
    assert context == Context([[1, 1], [1, 0]], ["Zo\u00eb", "h"], ["a b", "c"])
