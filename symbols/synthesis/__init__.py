"""Built-in architectural and electrical symbols, and degraded images of them.

>>> [(name, image.shape) for name, image in samples(["diode"], 2, "combined", seed=1)]
[('diode', (256, 256)), ('diode', (256, 256))]
"""

from symbols.synthesis.catalogue import FAMILIES, MODELS, samples, select
from symbols.synthesis.degradation import PRESETS, Degradation, Kanungo
from symbols.synthesis.folders import write_samples
from symbols.synthesis.rendering import render
from symbols.synthesis.shapes import Model

__all__ = [
    "FAMILIES",
    "MODELS",
    "PRESETS",
    "Degradation",
    "Kanungo",
    "Model",
    "render",
    "samples",
    "select",
    "write_samples",
]
