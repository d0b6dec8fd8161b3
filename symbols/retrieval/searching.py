"""A search from start to end: find the pose, gather examples, search again with them, and rank."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels
from symbols.retrieval import matching, scanning
from symbols.retrieval.anchoring import find_anchor
from symbols.retrieval.features import Vocabulary, tone
from symbols.retrieval.patterns import Pattern
from symbols.retrieval.places import Places, best_first, distinct
from symbols.retrieval.ranking import rank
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
_COARSE, _COPY_CORRELATION = 1.25, 0.9  # a copy so much larger lends the query its detail
_EXAMPLES, _QUERY_SHARE = 4, 0.25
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
        scouts = self._scout(pattern, scales)
        if not len(scouts):
            return scouts
        pattern, scouts = self._settle_pose(pattern, scouts)
        scouts, scout_vectors = self._compare(pattern, scouts)

        examples = self._examples(pattern, scouts)
        found = self._scan(pattern, examples, _NEAR_POSES, max(count, _CANDIDATES))
        found, found_vectors = self._compare(pattern, found)

        places = np.concatenate([scouts, found])
        kept = distinct(places)
        places, vectors = places[kept], np.concatenate([scout_vectors, found_vectors])[kept]
        template = matching.template_of(pattern, self.vocabulary)
        places["score"] = rank(template.ravel(), vectors) * self._colour_match(pattern, places)
        return places[best_first(places)]

    def _scout(self, pattern: Pattern, scales: tuple[float, float]) -> Places:
        """The best places in any pose."""
        low, high = np.log(scales) / np.log(_SCALE_STEP)
        steps = _SCALE_STEP ** np.arange(round(low), round(high) + 1)
        # Nothing says whether the ink at the crop's edge ends there or goes on.
        windows = np.stack([pattern.window(), pattern.window(cv2.BORDER_REPLICATE)])
        examples = scanning.Examples(windows, np.full(2, 0.5, np.float32))
        places = self._scan(
            pattern, examples, np.array(list(product(steps, _ANGLES, [1]))), _SCOUTS
        )
        return self._compare(pattern, places).places[:_KEPT_SCOUTS]

    def _settle_pose(self, pattern: Pattern, scouts: Places) -> tuple[Pattern, Places]:
        """The pattern in its usual pose, and the scouts with their poses relative to that."""
        nudges = np.array(list(product(_SCALE_STEP ** np.arange(-1, 2), _ANGLES)))
        tries = scouts[:_REPOSED_SCOUTS, None].repeat(len(nudges), axis=1)
        tries["scale"] *= nudges[:, 0]
        tries["angle"] = nudges[:, 1]
        tries = np.concatenate([scouts, tries.ravel()])
        anchor = find_anchor(pattern, tries, self._windows(pattern, tries))
        usual = anchor.place if anchor.correlation >= _LEAST_CORRELATION else scouts[:_EXAMPLES]
        scale, angle = np.exp(np.log(usual["scale"]).mean()), usual["angle"].mean()
        if scale > _COARSE and anchor.correlation >= _COPY_CORRELATION:
            pattern = self._sharpened(pattern, anchor.place).posed(1.0, angle)
        else:
            pattern = pattern.posed(scale, angle)
        scouts = np.concatenate([anchor.place, scouts])
        scouts["scale"] /= scale
        scouts["angle"] -= angle
        return pattern, scouts

    def _sharpened(self, pattern: Pattern, copy: Places) -> Pattern:
        """A coarse query, with the detail of its larger copy on a page and its own colours."""
        width, height = (round(side * copy["scale"][0]) for side in (pattern.width, pattern.height))
        frame = copy.copy()
        frame["scale"] = pattern.zoom  # pixel for pixel
        detail = matching.cut(self.shards, pattern, frame, (height, width), self.executor)[0][0]
        enlarged = np.asarray(cv2.resize(pattern.pixels, (width, height)), np.uint8)
        sharp = enlarged + (detail.astype(int) - tone(enlarged))[..., None]
        return Pattern(sharp.clip(0, 255).astype(np.uint8), width, height)

    def _examples(self, pattern: Pattern, places: Places) -> scanning.Examples:
        """The query, expanded with its best matches."""
        best = self._windows(pattern, places[:_EXAMPLES])
        weights = np.r_[_QUERY_SHARE, np.full(len(best), (1 - _QUERY_SHARE) / len(best))]
        windows = np.concatenate([pattern.window()[None], best])
        return scanning.Examples(windows, weights.astype(np.float32))

    def _scan(
        self, pattern: Pattern, examples: scanning.Examples, poses: NDArray[np.float64], count: int
    ) -> Places:
        favours = 1 - _POSE_COST * np.hypot(np.log(poses[:, 0]), poses[:, 1]).clip(0, 0.5)
        poses = np.column_stack([poses, favours])
        sweeps = scanning.plan(pattern, examples, self.vocabulary, poses, self.executor)
        return scanning.scan(self.shards, sweeps, count, self.executor, self.workers)

    def _compare(self, pattern: Pattern, places: Places) -> matching.Matches:
        """The distinct places among those given, aligned and scored, best first."""
        places = places.copy()
        places["width"], places["height"] = pattern.sizes(places["angle"]).T * places["scale"]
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

    def _colour_match(self, pattern: Pattern, places: Places) -> NDArray[np.float64] | float:
        """Slightly under 1 for another colour: enough to order equal shapes, not to hide one."""
        if (colour := pattern.colour()) is None:
            return 1.0
        colours = matching.cut(self.shards, pattern, places, (1, 1), self.executor)[1]
        distances = np.linalg.norm(colours.mean(axis=(1, 2)) - colour, axis=1)
        return 1 - _COLOUR_COST * np.minimum(distances / _COLOUR_RANGE, 1) ** 2
