import json
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import networkx
import numpy as np
import pypdf
import pytest
from PIL import Image

import fca
from fca.drawing import draw, export, neighbourhood
from fca.drawing.formats import FORMATS
from fca.drawing.writers.fonts import families_for

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ["</script>", "a&b &amp;", "50% x_y $1$", "\"q\" 'r'", "a\\b\\N\\", "<b>", "αβγ", "汉字"]


def context_of(rows):
    """`1:ab 2:b` says that object 1 has a and b, and object 2 has b."""
    held = dict(row.split(":") for row in rows.split())
    attributes = sorted(set("".join(held.values())))
    return fca.Context([[m in row for m in attributes] for row in held.values()], held, attributes)


def nominal(names):
    return fca.Context(np.eye(len(names), dtype=bool), names, names).lattice()


def texts_by_node(svg):
    groups = ElementTree.fromstring(svg).iter(f"{SVG}g")
    return [[text.text for text in group.iter(f"{SVG}text")] for group in groups]


def nodes_of(source, folder, **options):
    export(source, folder / "out.json", **options)
    return json.loads((folder / "out.json").read_bytes())["nodes"]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture
def triangle():
    return context_of("1:ab 2:ac 3:bc").lattice()


def test_an_object_and_an_attribute_share_a_node():
    texts = texts_by_node(draw(context_of("1:ab 2:b 3:c").lattice()).to_svg())
    assert (texts[0], texts[-1]) == ([], [])
    assert sorted(texts[1:-1]) == [["a", "1"], ["b", "2"], ["c", "3"]]


def test_labels_are_reduced_unless_asked(triangle):
    assert sum(map(bool, texts_by_node(draw(triangle).to_svg()))) == 6
    assert not any(texts_by_node(draw(triangle, labels="none").to_svg()))
    assert texts_by_node(draw(triangle, labels="full").to_svg()) == [
        [", ".join(names) for names in (each.intent, each.extent) if names] for each in triangle
    ]


def test_attributes_are_above_their_node_and_objects_below(triangle):
    for text in ElementTree.fromstring(draw(triangle).to_svg()).iter(f"{SVG}text"):
        assert (float(text.get("y")) < 0) == text.text.isalpha()


SUPPORTS = {
    ".svg": lambda path: [texts[-1] for texts in texts_by_node(path.read_bytes())],
    ".html": lambda path: re.findall(r'font-size="10"[^>]*>(\d+)<', path.read_text("utf-8")),
    ".pdf": lambda path: re.findall(r"\d+", pypdf.PdfReader(path).pages[0].extract_text()),
    ".tex": lambda path: re.findall(r"\{(\d+)\};", path.read_text("utf-8")),
    ".dot": lambda path: re.findall(r"xlabel=\"?(\d+)", path.read_text("utf-8")),
    ".graphml": lambda path: networkx.get_node_attributes(
        networkx.read_graphml(path), "support"
    ).values(),
    ".json": lambda path: [node["support"] for node in json.loads(path.read_bytes())["nodes"]],
}


@pytest.mark.parametrize("suffix", SUPPORTS)
def test_every_format_has_the_supports(tmp_path, suffix):
    path = tmp_path / f"t{suffix}"
    context_of("x:ab y:ac z:bc").lattice().export(path, supports=True)
    assert sorted(map(int, SUPPORTS[suffix](path)), reverse=True) == [3, 2, 2, 2, 1, 1, 1, 0]


def test_png_has_each_node_in_its_colour(tmp_path, triangle):
    drawing = draw(triangle, colour_by="support")
    drawing.export(tmp_path / "t.PNG")
    with Image.open(tmp_path / "t.PNG") as image:
        places = np.rint(3 * (drawing.plan.points - drawing.scene[:2])).astype(int).tolist()
        colours = ["#" + bytes(image.getpixel(tuple(place))[:3]).hex() for place in places]
    assert colours == [mark.fill for mark in drawing.marks]
    assert len(set(colours)) == 4


@pytest.mark.parametrize("suffix", FORMATS)
def test_one_concept_and_none_are_written(tmp_path, triangle, suffix):
    empty = fca.Context(np.zeros((0, 0), bool)).lattice()
    for lattice in empty, triangle.context.lattice(4):
        lattice.export(tmp_path / f"{len(lattice)}{suffix}", size_by="support")
    assert [path.stat().st_size > 20 for path in tmp_path.iterdir()] == [True, True]


def test_a_context_reduced_to_nothing_is_one_node():
    assert texts_by_node(draw(context_of("1:a 2:a").reduce().lattice()).to_svg()) == [[]]


def test_names_stay_literal_in_svg_json_and_graphml(tmp_path):
    lattice = nominal(AWKWARD)
    texts = texts_by_node(draw(lattice, title=AWKWARD[0]).to_svg())
    assert sorted(texts[1:-1]) == sorted([name, name] for name in AWKWARD)
    assert nodes_of(lattice, tmp_path)[0]["extent"] == AWKWARD
    lattice.export(tmp_path / "n.graphml")
    graph = networkx.read_graphml(tmp_path / "n.graphml", node_type=int)
    assert graph.nodes[0]["extent"].split("\n") == AWKWARD
    assert sorted(map(list, graph.edges)) == sorted(lattice.edges.tolist())


def test_control_characters_do_not_break_xml(tmp_path):
    nominal(["a\x01", "b\nc"]).export(tmp_path / "n.graphml")
    assert len(networkx.read_graphml(tmp_path / "n.graphml")) == 4
    assert ["b c", "b c"] in texts_by_node(draw(nominal(["a\x01", "b\nc"])).to_svg())


def test_names_stay_literal_in_pdf(tmp_path):
    names = [name for name in AWKWARD if not families_for(name)[1]]
    assert "αβγ" in names
    nominal(names).export(tmp_path / "n.pdf")
    text = pypdf.PdfReader(tmp_path / "n.pdf").pages[0].extract_text()
    assert [name for name in names if name not in text] == []


def test_a_letter_that_no_font_has_is_refused_rather_than_drawn_as_a_box(tmp_path):
    with pytest.raises(fca.InputError, match="No installed font"):
        nominal(["a", "\U0010fffd"]).export(tmp_path / "n.png")
    assert not list(tmp_path.iterdir())


def test_letters_that_the_italic_face_lacks_are_set_upright(tmp_path, recwarn):
    nominal(["a", "مرحبا"]).export(tmp_path / "n.png")  # matplotlib's own DejaVu has Arabic
    assert [str(each.message) for each in recwarn] == []


def test_tikz_sets_hebrew_and_arabic_from_the_right(tmp_path):
    for name, expected in ("שלום", True), ("مرحبا", True), ("αβγ", False):
        nominal(["a", name]).export(tmp_path / "n.tex")
        assert ("bidi=basic" in (tmp_path / "n.tex").read_text("utf-8")) == expected


@needs("dot")
def test_names_stay_literal_in_dot(tmp_path):
    nominal(AWKWARD).export(tmp_path / "n.dot")
    svg = subprocess.run(["dot", "-Tsvg", tmp_path / "n.dot"], capture_output=True, check=True)
    assert set(AWKWARD) <= {text for texts in texts_by_node(svg.stdout) for text in texts}


def test_names_are_escaped_in_tikz(tmp_path):
    nominal(["50% x_y & $1$ #", r"\input{a}^~", "--", "汉字"]).export(tmp_path / "n.tex")
    source = (tmp_path / "n.tex").read_text("utf-8")
    assert r"{50\% x\_y \& \$1\$ \#}" in source
    assert r"{\textbackslash{}input\{a\}\textasciicircum{}\textasciitilde{}}" in source
    assert "{-{}-}" in source
    assert "{汉字}" in source
    assert source.startswith("% !TeX program = lualatex")


@needs("pdflatex")
def test_tikz_compiles(tmp_path):
    names = [*AWKWARD[:6], "Größe"]
    nominal(names).export(tmp_path / "n.tex", highlight=[0, 1], colour_by="support")
    command = ["pdflatex", "-halt-on-error", "n.tex"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    text = pypdf.PdfReader(tmp_path / "n.pdf").pages[0].extract_text()
    assert [name for name in names if name not in text] == []


def test_long_lists_are_shortened_in_pictures_and_whole_in_data(tmp_path):
    names = [f"object {number}" for number in range(40)]
    lattice = fca.Context(np.ones((40, 1), bool), names, "a").lattice()
    assert texts_by_node(draw(lattice).to_svg()) == [["a", *names[:3], "+37 more"]]
    assert texts_by_node(draw(lattice, max_names=40).to_svg()) == [["a", *names]]
    assert nodes_of(lattice, tmp_path)[0]["objects"] == names


def written(names):
    lattice = fca.Context(np.ones((len(names), 0), bool), names).lattice()
    return texts_by_node(draw(lattice).to_svg())[0]


def test_long_names_keep_the_ends_that_tell_them_apart():
    question = "how often did you use the service in the last year " * 3
    lines = written([f"{question}=never", f"{question}=daily"])
    assert [line.rpartition("=")[2] for line in lines[2::3]] == ["never", "daily"]


def test_wide_letters_wrap_sooner():
    assert list(map(len, written(["汉字" * 17]))) == [17, 17]


def test_a_name_with_a_comma_has_its_own_line_and_a_blank_one_shows():
    assert written(["a", "b,c", "d", "e"]) == ["a", "b,c", "d, e"]
    assert written([" "]) == ["(blank)"]


def test_an_iceberg_shows_supports_in_place_of_shortened_lists_that_repeat():
    lattice = fca.Context(~np.eye(10, dtype=bool), "abcdefghij").lattice(8)
    assert texts_by_node(draw(lattice).to_svg())[-1] == ["8"]
    assert "+5 more" in texts_by_node(draw(lattice, supports=False).to_svg())[-1]


def test_an_iceberg_can_be_read_like_a_whole_diagram(tmp_path):
    lattice = fca.Context(np.random.default_rng(0).random((12, 6)) < 0.5).lattice(3)
    nodes = nodes_of(lattice, tmp_path)
    for concept in lattice:
        below = {name for each in lattice.ideal(concept) for name in nodes[each.index]["objects"]}
        above = [name for one in lattice.filter(concept) for name in nodes[one.index]["attributes"]]
        assert (below, sorted(above)) == (set(concept.extent), sorted(concept.intent))


def test_measures_and_own_numbers_set_sizes(tmp_path, triangle):
    from fca.measures import stability

    nodes = nodes_of(triangle, tmp_path, colour_by="stability")
    assert [node["stability"] for node in nodes] == stability(triangle).tolist()
    part = nodes_of(triangle[::-3], tmp_path, colour_by="stability")
    assert all(
        node["stability"] == nodes[triangle.find(node["intent"]).index]["stability"]
        for node in part
    )
    radii = [mark.radius for mark in draw(triangle, size_by=range(8)).marks]
    assert radii == sorted(set(radii))
    with pytest.raises(fca.InputError, match="one number per concept: 8, not 2"):
        draw(triangle, size_by=[1, 2]).to_svg()


def test_a_moved_node_stays_where_it_was_put(tmp_path, triangle):
    nodes = nodes_of(triangle, tmp_path)
    nodes[2]["x"] -= 77.5
    (tmp_path / "layout.json").write_text(json.dumps({"nodes": nodes[::-1]}))
    assert nodes_of(triangle, tmp_path, layout=tmp_path / "layout.json") == nodes
    iceberg = nodes_of(triangle.context.lattice(2), tmp_path, layout=tmp_path / "layout.json")
    assert nodes[2]["x"] in [node["x"] for node in iceberg]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda nodes: nodes.pop(), "has no place for"),
        (lambda nodes: nodes[0].update(y=9999), "no lower than a broader concept"),
        (lambda nodes: nodes[0].update(x=float("nan")), "not a number"),
        (lambda nodes: nodes[0].pop("x"), "is not a layout"),
    ],
)
def test_a_layout_that_does_not_fit_is_refused(tmp_path, triangle, spoil, message):
    nodes = nodes_of(triangle, tmp_path)
    spoil(nodes)
    (tmp_path / "layout.json").write_text(json.dumps({"nodes": nodes}))
    with pytest.raises(fca.InputError, match=f"layout.json .*{message}"):
        triangle.export(tmp_path / "t.svg", layout=tmp_path / "layout.json")
    assert not (tmp_path / "t.svg").exists()


def test_a_large_lattice_is_refused_as_a_picture_and_written_as_data(tmp_path):
    lattice = fca.Context(~np.eye(12, dtype=bool)).lattice()
    with pytest.raises(fca.LimitError, match=r"--min-support, --top .* --aoc .* --around"):
        lattice.export(tmp_path / "b.svg")
    assert len(nodes_of(lattice, tmp_path)) == 4096
    assert len(nodes_of(lattice, tmp_path, around=1, size_by=range(4096))) == 13
    assert lattice._repr_svg_() is None


def test_a_list_of_concepts_gets_the_edges_of_its_lattice():
    lattice = fca.Context(np.random.default_rng(1).random((9, 6)) < 0.5).lattice()
    diagram = draw([*lattice[::-1], lattice.top]).diagram
    edges = [[diagram.concepts[node].index for node in edge] for edge in diagram.edges]
    assert sorted(edges) == sorted(lattice.edges.tolist())


def test_a_path_is_drawn_with_pictures_and_without_its_lattice(tmp_path):
    context = fca.Context(~np.eye(40, dtype=bool))
    path = [context.concept_of_attributes(context.attributes[:size]) for size in range(4)]
    drawing = draw(
        path + neighbourhood(context, path[0])[:4],
        highlight=path,
        notes={path[-1]: "score 0.9"},
        attribute_pictures={"0": np.eye(8), "1": Image.new("RGBA", (30, 9))},
    )
    svg = ElementTree.fromstring(drawing.to_svg())
    assert [line.get("stroke-width") for line in svg.iter(f"{SVG}line")].count("2.4") == 3
    assert len({image.get("href") for image in svg.iter(f"{SVG}image")}) == 2
    assert "score 0.9" in texts_by_node(drawing.to_svg())[-1]
    for suffix in FORMATS:
        drawing.export(tmp_path / f"p{suffix}")
    assert len(pypdf.PdfReader(tmp_path / "p.pdf").pages[0].images) >= 2


def test_jupyter_shows_tables_and_diagrams(triangle):
    assert len(texts_by_node(triangle._repr_svg_())) == 8
    table = ElementTree.fromstring(f"<div>{nominal(AWKWARD).context._repr_html_()}</div>")
    assert [cell.text for cell in table.iter("th")] == [None, *AWKWARD, *AWKWARD]
    assert [cell.text for cell in table.iter("td")].count("×") == len(AWKWARD)


def test_svg_needs_no_heavy_library(tmp_path):
    program = (
        "import fca, sys; fca.Context([[1, 0], [0, 1]]).lattice().export(sys.argv[1]);"
        "assert not {'matplotlib', 'networkx', 'graphviz', 'PIL'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "t.svg"], check=True)


def test_a_legend_tells_close_values_apart():
    svg = fca.Context([[1], [0]]).lattice().draw(colour_by=[0.9994, 1]).to_svg()
    assert re.findall(r">(0\.9\d+)<", svg) == ["0.9994", "0.9996", "0.9998"]
