import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from symbols.retrieval import METHODS, PageIndex, read_page
from symbols.retrieval.keypoints.encoders import WORDS, detect

pytest.importorskip("pyhesaff")


@pytest.fixture(scope="module")
def indexed(datasets, tmp_path_factory):
    path = tmp_path_factory.mktemp("keypoints")
    pages = datasets / "symbols" / "train"
    PageIndex.build(pages, path, keypoints=True)
    return PageIndex.open(path)


def test_every_method_finds_a_page_by_its_part(indexed):
    part = read_page(indexed.source / "stairs" / "001.png")[10:240, 20:250]
    for method in METHODS[1:]:
        hit = indexed.search(part, method=method)[0]
        assert hit.page == "stairs/001.png", method
        assert hit.rectangle == pytest.approx((20, 10, 230, 230), abs=3)


def test_the_inverted_file_gives_the_cosine_of_tf_idf(indexed):
    pixels = [read_page(indexed.source / page.file) for page in indexed.pages]
    words = indexed._keypoints.encoders.words
    bags = np.array([np.bincount(words(detect(p).descriptors), minlength=WORDS) for p in pixels])
    bags = bags * np.log(11 / np.maximum((bags > 0).sum(axis=0), 1))
    bags /= np.linalg.norm(bags, axis=1, keepdims=True)
    scores = {hit.page: hit.score for hit in indexed.search(pixels[0], method="bow")}
    assert [scores[page.file] for page in indexed.pages] == pytest.approx(bags @ bags[0], abs=1e-3)


def test_aggregates_follow_their_formulas(indexed):
    encoders = indexed._keypoints.encoders
    descriptors = detect(read_page(indexed.source / "door" / "001.png")).descriptors
    vlad = np.zeros_like(encoders.centres)
    for residuals in descriptors[:, None] - encoders.centres:
        nearest = np.linalg.norm(residuals, axis=1).argmin()
        vlad[nearest] += residuals[nearest]
    assert encoders.vlad(descriptors) == pytest.approx(vlad.ravel(), abs=1e-4)

    mixture = GaussianMixture(64, covariance_type="diag")
    mixture.weights_, mixture.means_ = encoders.priors, encoders.means
    mixture.precisions_cholesky_ = encoders.variances**-0.5
    points = (descriptors @ encoders.rotation).astype(float)
    z = (points[:, None] - encoders.means) / encoders.variances**0.5
    shares = (mixture.predict_proba(points) / encoders.priors**0.5)[..., None]
    fisher = np.ravel([(shares * z).sum(axis=0), (shares * (z**2 - 1)).sum(axis=0) / 2**0.5])
    assert encoders.fisher(descriptors) == pytest.approx(fisher, rel=0.01, abs=0.1)
