import numpy as np

from symbols.synthesis.pages import aged_page


def test_generated_pages_repeat_and_box_their_motifs():
    page, again, bare = aged_page(3, 300, 400), aged_page(3, 300, 400), aged_page(4, 300, 400, 0)
    assert (page.pixels == again.pixels).all()
    assert page.motifs == again.motifs
    assert page.motifs
    assert bare.motifs == []
    covered = np.zeros((400, 300), int)
    for _, x, y, width, height in page.motifs:
        assert covered[y : y + height, x : x + width].shape == (height, width)
        covered[y : y + height, x : x + width] += 1
    assert covered.max() == 1
