"""The options of training, checked. `GaloisLatticeClassifier` says what they mean."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from fca.errors import InputError

Variant = Literal["gl", "dgl", "ndgl"]
Rule = Literal["auto", "descent", "exact", "vote"]
Rows = Literal["auto", "class", "style", "image"]
Rotation = Literal["upright", "any"]
Descriptor = Literal["grid", "sift", "shape-context"]
Theta = float | Literal["auto"]

_CHOICES = {
    "variant": Variant,
    "rule": Rule,
    "rows": Rows,
    "rotation": Rotation,
    "descriptor": Descriptor,
}
_RANGES = {
    "words": (3, 50_000),
    "prune": (1, 1000),
    "augment": (0, 1000),
    "beam": (1, 100_000),
    "random_state": (0, 2**32 - 1),
}


@dataclass(frozen=True)
class Settings:
    variant: Variant
    theta: Theta
    rule: Rule
    rows: Rows
    rotation: Rotation
    descriptor: Descriptor
    words: int
    prune: int
    augment: int
    beam: int
    random_state: int

    def __post_init__(self) -> None:
        for name, kind in _CHOICES.items():
            if (value := getattr(self, name)) not in get_args(kind):
                choices = ", ".join(get_args(kind))
                raise InputError(f"{name} must be one of {choices}, not {value!r}.")
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or not least <= int(value) <= most:
                raise InputError(
                    f"{name} must be a whole number from {least} to {most:,}, not {value!r}."
                )
        if self.theta != "auto" and not (isinstance(self.theta, Real) and 0 <= self.theta <= 1):
            raise InputError(f"theta must be a share from 0 to 1, or auto, not {self.theta!r}.")

    @property
    def upright(self) -> bool:
        return self.rotation == "upright"
