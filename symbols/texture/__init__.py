"""Describing textures, classifying them, and finding the unusual among normal ones."""

from symbols.texture.classifier import TextureClassifier
from symbols.texture.descriptors import (
    LBP,
    SIFT,
    CompletedLBP,
    Cooccurrence,
    DenseSIFT,
    FilterCovariance,
)
from symbols.texture.detector import TextureDetector
from symbols.texture.evaluation import cross_validate

__all__ = [
    "LBP",
    "SIFT",
    "CompletedLBP",
    "Cooccurrence",
    "DenseSIFT",
    "FilterCovariance",
    "TextureClassifier",
    "TextureDetector",
    "cross_validate",
]
