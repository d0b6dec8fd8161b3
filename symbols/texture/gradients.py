"""Descriptors built on an image's derivatives: mean SIFT, and the covariance of filters."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from symbols.images import Pixels

Numbers = NDArray[np.float64]

_MOST_POINTS = 1000
_GRID_STEP = 12
_POINT_SIZE = 16 / 6  # OpenCV describes a square of six times the size
_SIGMAS = (0.7, 1.4, 2.8, 5.6)
_ORDERS = ((1, 0), (0, 1), (2, 0), (0, 2), (1, 1))
_MOST_SAMPLES = 10_000
_NOISE = 0.01


def sift(grey: Pixels) -> Numbers:
    """The mean RootSIFT descriptor of the strongest key points; zeros if there are none."""
    return _mean_root(cv2.SIFT.create(_MOST_POINTS).detectAndCompute(grey, None)[1])


def dense_sift(grey: Pixels) -> Numbers:
    """The mean RootSIFT descriptor of upright 16 px squares on a grid."""
    step = max(_GRID_STEP, round((grey.size / _MOST_POINTS) ** 0.5))
    rows, columns = (range(8, side - 7, step) for side in grey.shape)
    points = [cv2.KeyPoint(x, y, _POINT_SIZE, 0) for y in rows for x in columns]
    return _mean_root(cv2.SIFT.create().compute(grey, points)[1])


def filter_covariance(grey: Pixels) -> Numbers:
    """The mean responses of Gaussian derivatives, and the logarithm of their covariance."""
    image = grey.astype(np.float32)
    step = int(np.ceil((grey.size / _MOST_SAMPLES) ** 0.5))
    responses = [image[::step, ::step] / 32]
    for sigma in _SIGMAS:
        smooth = cv2.GaussianBlur(image, (0, 0), sigma)
        slopes = [
            cv2.Sobel(smooth, -1, x, y, scale=sigma ** (x + y) / 4)[::step, ::step]
            for x, y in _ORDERS
        ]
        spots = slopes[2] + slopes[3]
        responses += [np.sqrt(np.abs(slope)) for slope in slopes]
        responses += [np.sqrt(spots.clip(0)), np.sqrt((-spots).clip(0))]
    samples = np.array(responses).reshape(len(responses), -1)
    means = samples.mean(axis=1)
    samples -= means[:, None]
    values, vectors = np.linalg.eigh((samples @ samples.T / samples.shape[1]).astype(np.float64))
    logarithm = (vectors * np.log(values + _NOISE)) @ vectors.T
    return np.concatenate([np.log(means + 0.1), logarithm[np.triu_indices(len(means))]])


def _mean_root(descriptors: Any) -> Numbers:
    if descriptors is None or not len(descriptors):
        return np.zeros(128)
    shares = descriptors / descriptors.sum(axis=1, keepdims=True).clip(1)
    return np.sqrt(shares).mean(axis=0, dtype=np.float64)
