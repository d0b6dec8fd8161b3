"""The keypoint index: an inverted file of words, and two vectors for each page."""

import hashlib
import json
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fca import storage
from fca.errors import InputError
from fca.progress import Progress
from symbols.images import Pixels
from symbols.retrieval import methods
from symbols.retrieval.catalogue import Catalogue, Page
from symbols.retrieval.keypoints.encoders import (
    WORDS,
    Encoders,
    Floats,
    Keypoints,
    detect,
    normalised,
)
from symbols.retrieval.pages import read_page, shrink
from symbols.retrieval.places import PLACE, Places, best_first

_FILE_NAME, _KIND, _VERSION = "keypoints", "keypoint index", 1
_SAMPLE_PAGES = 40
_LDA_RIDGE = 0.1
_VOTE = 12  # the side of the squares in which matches vote for a centre


class Postings(NamedTuple):
    starts: NDArray[np.int64]
    """Where each word's keypoints begin in `pages` and `points`."""
    pages: NDArray[np.int32]
    points: Floats
    idf: Floats
    lengths: Floats
    """Of each page's tf-idf vector."""
    vectors: Floats
    """By page, then VLAD or Fisher."""


class KeypointIndex(NamedTuple):
    encoders: Encoders
    postings: Postings

    @classmethod
    def build(cls, catalogue: Catalogue, executor: Executor, progress: Progress) -> Self:
        """Index the catalogue's pages, unless that has been done for these very pages."""
        try:
            return cls.open(catalogue)
        except InputError:
            pages = catalogue.pages
        sample = pages[:: -(-len(pages) // _SAMPLE_PAGES)]
        find = partial(detect_page, catalogue.source)
        progress("Learning keypoint words", 0, None)
        known = dict(zip(sample, executor.map(find, sample), strict=True))
        encoders = Encoders.learn(list(known.values()))
        task = partial(encode_page, catalogue.source, encoders)
        encoded = []
        for page in executor.map(task, pages, map(known.get, pages)):
            encoded.append(page)
            progress("Indexing keypoints", len(encoded), len(pages))
        postings = _invert(*zip(*encoded, strict=True))
        arrays = encoders._asdict() | postings._asdict()
        fields = {"pages": _digest(catalogue)}
        storage.save(catalogue.folder / _FILE_NAME, _KIND, _VERSION, fields, arrays)
        return cls(encoders, postings)

    @classmethod
    def open(cls, catalogue: Catalogue) -> Self:
        if (path := catalogue.folder / _FILE_NAME).exists():
            with storage.opened(path, _KIND, _VERSION) as (_, fields, arrays):
                if fields["pages"] == _digest(catalogue):
                    return cls(
                        Encoders(*(arrays[name] for name in Encoders._fields)),
                        Postings(*(arrays[name] for name in Postings._fields)),
                    )
        raise InputError(
            f"{catalogue.folder} has no keypoints for its pages; index them with --keypoints."
        )

    def search(self, crop: Pixels, method: str) -> Places:
        """One place for each page, where most of its words agree with the query's."""
        points, descriptors = detect(crop)
        if not len(points):
            return np.empty(0, PLACE)
        starts, pages, page_points, idf, lengths, _ = self.postings
        words = self.encoders.words(descriptors)
        own = np.repeat(np.arange(len(words)), starts[words + 1] - starts[words])
        theirs = np.concatenate([np.arange(starts[word], starts[word + 1]) for word in words])
        weights = idf[words[own]] ** 2
        places = np.zeros(len(lengths), PLACE)
        places["page"] = np.arange(len(places))
        places["height"], places["width"] = crop.shape[:2]
        if method == methods.BAG:
            length = np.linalg.norm(np.bincount(words, minlength=WORDS) * idf)
            products = np.bincount(pages[theirs], weights, len(places))
            places["score"] = products / np.maximum(lengths * length, 1e-9)
        else:
            places["score"] = self._compare_vectors(descriptors, *method.split("-"))
        centres = page_points[theirs] - points[own] + np.divide(crop.shape[1::-1], 2)
        _locate(places, pages[theirs], centres, weights + 1e-6)
        return places[best_first(places)]

    def _compare_vectors(self, descriptors: Floats, aggregate: str, size: str, by: str) -> Floats:
        part = methods.AGGREGATES.index(aggregate), slice(int(size))
        query = normalised(self.encoders.vectors(descriptors)[part])
        pages = normalised(self.postings.vectors[:, *part])
        if by == "lda":  # the query is one class, and the pages are the other
            mean = pages.mean(axis=0)
            pages = pages - mean
            scatter = pages.T @ pages / len(pages)
            scatter += (_LDA_RIDGE * scatter.diagonal().mean() + 1e-9) * np.eye(len(scatter))
            query = normalised(np.linalg.solve(scatter, query - mean))
        return pages @ query


def detect_page(root: Path, page: Page) -> Keypoints:
    """Task: a page's keypoints, at its working size."""
    side = max(page.working_height, page.working_width)
    return detect(shrink(read_page(root / page.file, page.number), side))


def encode_page(
    root: Path, encoders: Encoders, page: Page, known: Keypoints | None
) -> tuple[Floats, NDArray[np.int32], Floats]:
    """Task: a page's points, words and vectors."""
    points, descriptors = known or detect_page(root, page)
    return points, encoders.words(descriptors), encoders.vectors(descriptors)


def _invert(
    points: tuple[Floats, ...], words: tuple[NDArray[np.int32], ...], vectors: tuple[Floats, ...]
) -> Postings:
    holders = np.bincount(np.concatenate([np.unique(each) for each in words]), minlength=WORDS)
    idf = np.log((len(words) + 1) / np.maximum(holders, 1)).astype(np.float32)
    lengths = [np.linalg.norm(np.bincount(each, minlength=WORDS) * idf) for each in words]
    all_words = np.concatenate(words)
    order = np.argsort(all_words, kind="stable")
    return Postings(
        np.searchsorted(all_words[order], np.arange(WORDS + 1)),
        np.repeat(np.arange(len(words), dtype=np.int32), list(map(len, words)))[order],
        np.concatenate(points)[order],
        idf,
        np.array(lengths, np.float32),
        np.stack(vectors),
    )


def _locate(places: Places, pages: NDArray[np.int32], centres: Floats, weights: Floats) -> None:
    """Move each page's place to the mean of the votes in its heaviest square."""
    squares = np.column_stack([pages, centres // _VOTE]).astype(np.int64)
    squares, which = np.unique(squares, axis=0, return_inverse=True)
    totals = np.bincount(which, weights)
    heaviest = np.argsort(-totals, kind="stable")
    voted, first = np.unique(squares[heaviest, 0], return_index=True)
    places["x"], places["y"] = places["width"] / 2, places["height"] / 2
    for name, values in zip("xy", centres.T, strict=True):
        places[name][voted] = (np.bincount(which, weights * values) / totals)[heaviest[first]]


def _digest(catalogue: Catalogue) -> str:
    return hashlib.sha256(json.dumps(catalogue.pages).encode()).hexdigest()
