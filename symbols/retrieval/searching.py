"""A search from start to end: find the pose, gather examples, search again with them, and rank."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.retrieval import matching, ranking, scanning
from symbols.retrieval.anchoring import find_anchor
from symbols.retrieval.features import Vocabulary, is_blank, tone
from symbols.retrieval.patterns import Pattern
from symbols.retrieval.places import Places, best_first, distinct
from symbols.retrieval.shards import Shard

_SCALE_STEP = 2**0.25
_ANGLES = np.radians([0, -14, 14])
# Rows of scale, angle and widening, for when the usual pose is known.
_NEAR_POSES = np.array(
    [
        *product([1, 0.85, 1.18], [0], [1, 0.8, 1.25]),
        *product([1], np.radians([-8, 8]), [1]),
        *product([0.72, 1.35], [0], [1]),
    ]
)
_POSE_COST = 0.1  # in a scan, for each radian or factor of e away from the usual pose
_SCOUTS, _KEPT_SCOUTS, _REPOSED_SCOUTS = 400, 100, 6
_LEAST_CORRELATION = 0.75  # of an anchor whose pose is believed
_LEEWAY = 1 / 220  # by how much it may fall short of 1, for each pixel of the crop's side
_VOTERS = 4  # the scouts that give the pose if there is no such anchor
_COARSE, _COPY_CORRELATION = 1.25, 0.9  # a copy so much larger lends the query its detail
_EXAMPLES, _QUERY_SHARE = 10, 0.25
_FOIL_PAGES, _FOIL_DEPTH, _FOILS = 4, 80, 64  # the depth is in places for each page
# What is more like the query than this, or than this share of its best match, is never a foil.
_FOIL_LIKENESS, _FOIL_SHARE = 0.7, 0.8
_BLANK_FOILS = 2 / 3  # the largest share of them that may be bare paper
_COUNTEREXAMPLES, _COUNTERWEIGHT = 12, 0.6
_CANDIDATES = 1000
_COLOUR_COST, _COLOUR_RANGE = 0.1, 16


@dataclass(frozen=True)
class Search:
    shards: Sequence[Shard]
    vocabulary: Vocabulary
    executor: Executor
    workers: int

    def run(self, pattern: Pattern, scales: tuple[float, float], count: int) -> Places:
        """The places of a pattern, best first; `scales` bounds its size in working pixels."""
        sweeps = self._plan_scouting(pattern, scales)
        scouts = self._scan(sweeps, _SCOUTS)
        if not len(scouts):
            return scouts
        foils = self._foils(sweeps, scouts["page"])
        # Beside foils from blank leaves, any ink would stand out.
        if self._on_blank(pattern, foils).sum() > _BLANK_FOILS * len(foils):
            written = scouts["page"][~self._on_blank(pattern, scouts)]
            foils = self._foils(sweeps, written) if len(written) else foils
        scouts = self._compare(pattern, scouts).places[:_KEPT_SCOUTS]
        pattern, scouts, foils, has_copy = self._settle_pose(pattern, scouts, foils)
        scouts, scout_vectors = self._compare(pattern, scouts)
        foils, foil_vectors = self._compare(pattern, foils)
        unlike = foils["score"] < min(_FOIL_LIKENESS, _FOIL_SHARE * scouts["score"][0])

        sweeps = self._plan(pattern, self._examples(pattern, scouts, foils[unlike]), _NEAR_POSES)
        found, found_vectors = self._compare(pattern, self._scan(sweeps, max(count, _CANDIDATES)))

        places = np.concatenate([scouts, found])
        kept = distinct(places)
        places, vectors = places[kept], np.concatenate([scout_vectors, found_vectors])[kept]
        template = matching.template_of(pattern, self.vocabulary)
        if has_copy:  # it shows the surroundings, which a small crop lacks
            share = min(2 * (1 - scouts["score"][0]), 0.5)
            blend = (1 - share) * template + share * scout_vectors[0].reshape(template.shape)
            template = np.rint(blend).astype(np.int8)
        evidence = ranking.weigh(template, vectors, foil_vectors[unlike])
        places["score"] = ranking.score(evidence * self._colour_match(pattern, places))
        return places[best_first(places)]

    def _plan_scouting(self, pattern: Pattern, scales: tuple[float, float]) -> list[scanning.Sweep]:
        """Sweeps for the pattern in any pose."""
        low, high = np.log(scales) / np.log(_SCALE_STEP)
        steps = _SCALE_STEP ** np.arange(round(low), round(high) + 1)
        # Nothing says whether the ink at the crop's edge ends there or goes on.
        windows = np.stack([pattern.window(), pattern.window(cv2.BORDER_REPLICATE)])
        examples = scanning.Examples(windows, np.full(2, 0.5, np.float32))
        return self._plan(pattern, examples, np.array(list(product(steps, _ANGLES, [1]))))

    def _foils(self, sweeps: list[scanning.Sweep], pages: NDArray[np.int64]) -> Places:
        """Chance matches, from far down the list for a few of these pages.

        The worst candidates of the whole collection would not do: they improve as it grows, until
        they are all true.
        """
        pages = _thinned(np.unique(pages), _FOIL_PAGES)
        count = _FOIL_DEPTH * len(pages)
        places = scanning.scan_pages(self.shards, pages, sweeps, count, self.executor)
        return _thinned(places[len(places) // 2 :], _FOILS)

    def _settle_pose(
        self, pattern: Pattern, scouts: Places, foils: Places
    ) -> tuple[Pattern, Places, Places, bool]:
        """The pattern in its usual pose, the places relative to that, and whether one is a copy."""
        nudges = np.array(list(product(_SCALE_STEP ** np.arange(-1, 2), _ANGLES)))
        tries = scouts[:_REPOSED_SCOUTS, None].repeat(len(nudges), axis=1)
        tries["scale"] *= nudges[:, 0]
        tries["angle"] = nudges[:, 1]
        tries = np.concatenate([scouts, tries.ravel()])
        anchor = find_anchor(pattern, tries, self._windows(pattern, tries))
        # The fewer its pixels, the better a crop fits somewhere by chance.
        leeway = _LEEWAY * (pattern.width * pattern.height) ** 0.5
        needed = max(1 - leeway, _LEAST_CORRELATION)
        usual = anchor.place if anchor.correlation >= needed else scouts[:_VOTERS]
        scale, angle = np.exp(np.log(usual["scale"]).mean()), usual["angle"].mean()
        has_copy = anchor.correlation >= max(needed, _COPY_CORRELATION)
        if scale > _COARSE and has_copy:
            pattern = self._sharpened(pattern, anchor.place).posed(1.0, angle)
        else:
            pattern = pattern.posed(scale, angle)
        scouts = np.concatenate([anchor.place, scouts])
        for places in scouts, foils:
            places["scale"] /= scale
            places["angle"] -= angle
        return pattern, scouts, foils, has_copy

    def _sharpened(self, pattern: Pattern, copy: Places) -> Pattern:
        """A coarse query, with the detail of its larger copy on a page and its own colours."""
        width, height = (round(side * copy["scale"][0]) for side in (pattern.width, pattern.height))
        frame = copy.copy()
        frame["scale"] = pattern.zoom  # pixel for pixel
        detail = matching.cut(self.shards, pattern, frame, (height, width), self.executor)[0][0]
        enlarged = np.asarray(cv2.resize(pattern.pixels, (width, height)), np.uint8)
        sharp = enlarged + (detail.astype(int) - tone(enlarged))[..., None]
        return Pattern(sharp.clip(0, 255).astype(np.uint8), width, height)

    def _examples(self, pattern: Pattern, places: Places, foils: Places) -> scanning.Examples:
        """The query, expanded with its best matches, less what chance matches share with it."""
        good, bad = places[:_EXAMPLES], _thinned(foils, _COUNTEREXAMPLES)
        weights = np.r_[
            _QUERY_SHARE,
            np.full(len(good), (1 - _QUERY_SHARE) / len(good)),
            np.full(len(bad), -_COUNTERWEIGHT / _COUNTEREXAMPLES),
        ]
        windows = [pattern.window()[None], self._windows(pattern, np.concatenate([good, bad]))]
        return scanning.Examples(np.concatenate(windows), weights.astype(np.float32))

    def _plan(
        self, pattern: Pattern, examples: scanning.Examples, poses: NDArray[np.float64]
    ) -> list[scanning.Sweep]:
        favours = 1 - _POSE_COST * np.hypot(np.log(poses[:, 0]), poses[:, 1]).clip(0, 0.5)
        poses = np.column_stack([poses, favours])
        return scanning.plan(pattern, examples, self.vocabulary, poses, self.executor)

    def _scan(self, sweeps: list[scanning.Sweep], count: int) -> Places:
        return scanning.scan(self.shards, sweeps, count, self.executor, self.workers)

    def _compare(self, pattern: Pattern, places: Places) -> matching.Matches:
        """The distinct places among those given, aligned and scored, best first."""
        places = places.copy()
        stretches = places["scale"] * places["widening"] ** np.array([[0.5], [-0.5]])
        places["width"], places["height"] = pattern.sizes(places["angle"]).T * stretches
        template = matching.template_of(pattern, self.vocabulary)
        places, vectors = matching.match(
            pattern,
            template,
            self.vocabulary,
            places,
            self._windows(pattern, places),
            self.executor,
        )
        kept = distinct(places)
        return matching.Matches(places[kept], vectors[kept])

    def _windows(self, pattern: Pattern, places: Places) -> Pixels:
        return matching.cut(self.shards, pattern, places, pattern.window_shape, self.executor)[0]

    def _on_blank(self, pattern: Pattern, places: Places) -> NDArray[np.bool_]:
        return np.array([is_blank(window) for window in self._windows(pattern, places)], bool)

    def _colour_match(self, pattern: Pattern, places: Places) -> NDArray[np.float64] | float:
        """Slightly under 1 for another colour: enough to order equal shapes, not to hide one."""
        if (colour := pattern.colour()) is None:
            return 1.0
        colours = matching.cut(self.shards, pattern, places, (1, 1), self.executor)[1]
        distances = np.linalg.norm(colours.mean(axis=(1, 2)) - colour, axis=1)
        return 1 - _COLOUR_COST * np.minimum(distances / _COLOUR_RANGE, 1) ** 2


def _thinned(items: NDArray[Any], count: int) -> NDArray[Any]:
    """At most `count` items, evenly spaced."""
    return items[np.linspace(0, len(items) - 1, min(count, len(items))).astype(int)]
