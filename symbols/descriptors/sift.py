"""Lowe's SIFT descriptor at points of the skeleton: its own detector finds few in line drawings."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.descriptors import Features
from symbols.glyphs import CENTRE, RADIUS
from symbols.kernels.grids import farthest_points
from symbols.kernels.strokes import skeleton_and_contour

_SAMPLES = 96
_REACH = 0.8 * RADIUS


def channels(upright: bool) -> dict[str, float]:
    return {"sift": _REACH}


def describe(canvas: NDArray[Any], upright: bool) -> list[Features]:
    skeleton = skeleton_and_contour(canvas)[0]
    points = skeleton[farthest_points(skeleton, _SAMPLES), :2]
    right, down = (points - CENTRE).T
    angles = np.zeros(len(points)) if upright else np.degrees(np.arctan2(down, right)) % 360
    # At half size, which is four times as fast. OpenCV's patch reaches three keypoint sizes.
    places = np.column_stack([points / 2, np.full(len(points), _REACH / 6), angles]).tolist()
    keypoints = [cv2.KeyPoint(*place) for place in places]
    vectors = np.asarray(cv2.SIFT.create().compute(cv2.pyrDown(canvas), keypoints)[1], np.float32)
    return [Features(points, np.sqrt(vectors / vectors.sum(axis=1, keepdims=True).clip(min=1)))]
