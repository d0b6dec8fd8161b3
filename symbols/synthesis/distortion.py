"""Vectorial distortion: the model is redrawn as if by an unsteady hand."""

import numpy as np

from symbols.synthesis.shapes import Model, Points

_WAVES = 8
_WAVE_NUMBER = 2.2  # radians per radius: lines bow once or twice across the symbol
_SLIP = 0.2  # of a stroke against the others, as a share of the whole displacement
_LONGEST_CHORD = 0.08


def distort(model: Model, amount: float, random: np.random.Generator) -> Model:
    """Move the points of a model of radius 1 by about `amount`.

    One smooth field bends all strokes alike, so that the drawing holds together. Each stroke
    also slips a little, which opens or overshoots its junctions.
    """
    waves = random.normal(0, _WAVE_NUMBER, (2, _WAVES))
    phases = random.uniform(0, 2 * np.pi, _WAVES)
    amplitudes = random.normal(size=(_WAVES, 2))
    amplitudes *= amount * np.sqrt(2) / np.linalg.norm(amplitudes)  # a sine's mean square is 1/2

    def move(points: Points) -> Points:
        points = _subdivide(points)
        slip = random.normal(0, _SLIP * amount, 2)
        return points + np.sin(points @ waves + phases) @ amplitudes + slip

    return model.mapped(move)


def _subdivide(points: Points) -> Points:
    """The same polyline, corners kept, in chords short enough to bend."""
    steps = np.diff(points, axis=0)
    pieces = 1 + (np.hypot(*steps.T) / _LONGEST_CHORD).astype(int)
    small_steps = np.repeat(steps / pieces[:, None], pieces, axis=0)
    return np.concatenate([points[:1], small_steps]).cumsum(axis=0)
