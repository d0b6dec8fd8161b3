"""Working out the size and angle at which a query stands on the pages."""

from typing import NamedTuple

import cv2
import numpy as np

from symbols.images import Pixels
from symbols.retrieval.patterns import Pattern
from symbols.retrieval.places import Places

_REFINED = 8
_SCALE_COST = 0.03  # between equal fits, the crop's own size wins
_STOP = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3


class Anchor(NamedTuple):
    """The place whose pixels are most like the query's: often the one it was cropped from."""

    place: Places
    correlation: float


def find_anchor(pattern: Pattern, places: Places, windows: Pixels) -> Anchor:
    """Fit the crop rigidly, since elastic matching is too forgiving to tell poses apart."""
    crop = pattern.crop()
    peaks = [cv2.minMaxLoc(cv2.matchTemplate(each, crop, cv2.TM_CCOEFF_NORMED)) for each in windows]
    best = Anchor(places[:1], -1.0)
    for i in np.argsort([-peak[1] for peak in peaks], kind="stable")[:_REFINED]:
        x, y = peaks[i][3]
        start = np.array([[1, 0, x], [0, 1, y]], np.float32)
        try:
            correlation, fit = cv2.findTransformECC(
                crop, windows[i], start, cv2.MOTION_AFFINE, _STOP
            )
        except cv2.error:  # it did not converge
            continue
        (a, b), (c, d) = fit[:, :2].tolist()
        turn, distortion = complex(a + d, c - b) / 2, abs(complex(a - d, c + b)) / 2
        correlation -= distortion + _SCALE_COST * abs(np.log(places["scale"][i] * abs(turn)))
        if correlation > best.correlation and abs(turn - 1) < 0.3:
            centre = fit @ (*np.subtract(crop.shape[::-1], 1) / 2, 1)
            move = complex(*centre - np.subtract(windows[i].shape[::-1], 1) / 2) / pattern.zoom
            place = places[i : i + 1].copy()
            move *= place["scale"][0] * np.exp(1j * place["angle"][0])
            place["x"] += move.real
            place["y"] += move.imag
            place["scale"] *= abs(turn)
            place["angle"] += np.angle(turn)
            best = Anchor(place, correlation)
    return best
