"""The explorer in headless Chromium."""

import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

import fca
from fca.drawing import export

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the explorer's tests need Chromium")


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="the explorer's tests need Playwright")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def explore(browser, tmp_path):
    """Open a lattice offline. An error or a request for anything else fails the test."""
    page, complaints, path = browser.new_page(offline=True), [], tmp_path / "page.html"
    page.set_default_timeout(10_000)
    page.on("pageerror", complaints.append)
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda each: each.url.startswith("http") and complaints.append(each.url))

    def opened(source, **options):
        export(source, path, **options)
        page.goto(path.as_uri())
        page.wait_for_selector("body.ready")
        return page

    yield opened
    page.close()
    assert complaints == []


@pytest.fixture(scope="module")
def animals(datasets):
    return fca.Context.read(datasets / "contexts" / "animals.cxt").lattice()


def shown(page):
    """The extent and intent in the panel."""
    lists = (page.locator(f"#{side} li").all_text_contents() for side in ("extent", "intent"))
    return tuple(map(tuple, lists))


def sides(concept):
    return concept.extent, concept.intent


def nodes(page, condition=""):
    found = page.locator(f".node{condition}").evaluate_all("all => all.map(n => +n.dataset.node)")
    return set(found)


def target(page, node):
    return page.locator(f'[data-node="{node}"] .target')


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def download(page, button, path):
    with page.expect_download() as saved:
        page.click(button)
    saved.value.save_as(path)
    return path


def test_a_click_shows_the_concept_and_lights_its_filter_and_ideal(explore, animals):
    page = explore(animals)
    for concept in animals[::3]:
        target(page, concept.index).click()
        assert shown(page) == sides(concept)
        related = animals.filter(concept) + animals.ideal(concept)
        assert nodes(page, ":not([opacity])") == {each.index for each in related}
    facts = page.locator("#concept dt").all_text_contents()
    assert facts == ["support", "stability", "separation", "lift"]
    page.keyboard.press("Escape")
    assert nodes(page, "[opacity]") == set()


def test_search_finds_attributes_and_objects(explore, animals):
    page = explore(animals)
    search(page, "FEATH")
    assert shown(page) == sides(animals.attribute_concept("has feathers"))
    search(page, "otter")
    assert shown(page) == sides(animals.object_concept("otter"))


def test_the_slider_prunes_and_the_saved_view_follows(explore, animals, tmp_path):
    page = explore(animals)
    search(page, "puffin")
    page.fill("#support", "3")
    kept = {each.index for each in animals if each.support >= 3}
    assert nodes(page, ":not([display])") == kept
    assert len(shown(page)[0]) >= 3
    svg = ElementTree.parse(download(page, "#save-svg", tmp_path / "view.svg"))
    assert {int(group.get("data-node")) for group in svg.findall(".//{*}g")} == kept
    assert len(svg.findall(".//{*}line")) == animals.context.lattice(3).edge_count


def test_a_dragged_node_keeps_its_place_in_other_exports(explore, animals, tmp_path):
    page, before = explore(animals), animals.draw().plan.points
    target(page, 1).hover()
    page.mouse.down()
    page.mouse.move(5, 0, steps=3)  # above the top, where the node must not follow
    page.mouse.up()
    layout = download(page, "#save-layout", tmp_path / "layout.json")
    after = animals.draw(layout=layout).plan.points
    assert np.flatnonzero((before != after).any(axis=1)).tolist() == [1]
    assert after[0, 1] < after[1, 1] < before[1, 1]
    again = download(explore(animals, layout=layout), "#save-layout", tmp_path / "again.json")
    assert again.read_bytes() == layout.read_bytes()


def test_the_keyboard_walks_moves_and_zooms(explore, animals):
    page = explore(animals)
    page.keyboard.press("ArrowDown")
    assert shown(page) == sides(animals.top)
    page.keyboard.press("ArrowDown")
    covers, seen = animals.lower_covers(0), set()
    for _ in covers:
        seen.add(shown(page))
        page.keyboard.press("ArrowLeft")
    assert seen == set(map(sides, covers))
    page.keyboard.press("ArrowUp")
    boxes = [target(page, 0).bounding_box()]
    for key in "Shift+ArrowRight", "Control+ArrowRight", "+":
        page.keyboard.press(key)
        boxes.append(target(page, 0).bounding_box())
    assert boxes[0]["x"] < boxes[1]["x"] > boxes[2]["x"]
    assert boxes[3]["width"] > boxes[2]["width"]


def test_the_mouse_pans_and_zooms(explore, animals):
    page = explore(animals)
    start = target(page, 0).bounding_box()
    page.mouse.move(10, 300)
    page.mouse.down()
    page.mouse.move(60, 300)
    page.mouse.up()
    assert target(page, 0).bounding_box()["x"] == pytest.approx(start["x"] + 50, abs=0.1)
    view = page.get_attribute("svg", "viewBox")
    page.mouse.wheel(0, -200)
    page.wait_for_selector(f'svg:not([viewBox="{view}"])')
    assert target(page, 0).bounding_box()["width"] > start["width"]


def test_the_diagram_follows_the_theme(explore, animals):
    page = explore(animals)

    def brightness():
        fill = page.locator("svg text").first.evaluate("text => getComputedStyle(text).fill")
        return sum(map(int, fill[4:-1].split(",")))

    on_light = brightness()
    page.emulate_media(color_scheme="dark")
    assert brightness() > on_light
    page.click("#theme")
    assert brightness() == on_light


def test_names_stay_text(explore):
    names = ["</script><b>", "<!--<script>", "&amp; 5% a_b", "\"'\\n", "{{data}}", "αβ 汉字"]
    page = explore(fca.Context(np.eye(6, dtype=bool), names, names).lattice(), title=names[0])
    assert page.title() == names[0]
    assert set(page.locator("svg text").all_text_contents()) == set(names)
    for name in names:
        search(page, name)
        assert shown(page) == ((name,), (name,))
    assert page.locator("b").count() == 0


def test_a_large_lattice_is_walked_one_neighbourhood_at_a_time(explore):
    names = [f"g{number}" for number in range(12)]
    lattice = fca.Context(~np.eye(12, dtype=bool), names, "abcdefghijkl").lattice()
    page, covers = explore(lattice), {each.index for each in lattice.lower_covers(0)}
    first = nodes(page)
    page.click(".turn")
    assert first | nodes(page) == {0, *covers} != first
    chosen = lattice[max(nodes(page))]
    page.click(f'[data-node="{chosen.index}"]')
    assert shown(page) == sides(chosen)
    page.keyboard.press("ArrowDown")
    assert shown(page) in map(sides, lattice.lower_covers(chosen))
    search(page, "g7")
    assert shown(page) == sides(lattice.object_concept("g7"))
    page.fill("#support", "11")
    assert len(shown(page)[0]) == 11
    assert len(nodes(page)) == 2


def test_parts_and_nested_diagrams_can_be_explored(explore, animals):
    context = animals.context
    for source, options in [
        (context.aoc_poset(), {}),
        (animals, {"nested": ["flies", "swims"]}),
        (animals, {"around": animals.attribute_concept("swims")}),
    ]:
        page = explore(source, **options)
        search(page, "dolphin")
        assert shown(page) == sides(animals.object_concept("dolphin"))
    page = explore(context.lattice(99))
    page.keyboard.press("ArrowDown")
    assert "0 concepts" in page.text_content("#count")


def test_pictures_stand_for_objects_and_attributes(explore, animals):
    page = explore(
        animals, object_pictures=[np.eye(9)] * 10, attribute_pictures={"swims": np.eye(3)}
    )
    assert page.locator("svg image").count() == 11
    search(page, "swims")
    widths = page.locator("#concept img").evaluate_all(
        "all => Promise.all(all.map(image => image.decode().then(() => image.naturalWidth)))"
    )
    assert widths == [96] * 6


def test_the_keyboard_keeps_its_place_in_a_list_that_grows(explore):
    page = explore(fca.Context(np.ones((50, 1), bool)).lattice())
    page.keyboard.press("ArrowDown")
    page.press("#extent button", "Enter")
    assert page.text_content(":focus") == "40"
