"""The settings that say how a symbol is degraded."""

from dataclasses import dataclass, replace

from fca.errors import InputError


def _require(condition: bool, rule: str) -> None:
    if not condition:
        raise InputError(f"{rule}.")


@dataclass(frozen=True, kw_only=True)
class Kanungo:
    """The parameters of Kanungo's model of printing and scanning.

    A pixel at distance d from the other colour flips with probability
    `alpha0 * exp(-alpha * d**2) + eta` if it is ink, and `beta0 * exp(-beta * d**2) + eta` if
    it is paper. The ink is then closed with a disc of diameter `k`. Lengths are in pixels.
    """

    eta: float = 0.002
    alpha0: float = 1.0
    alpha: float = 1.0
    beta0: float = 1.0
    beta: float = 1.0
    k: int = 2

    def __post_init__(self) -> None:
        for name in ("eta", "alpha0", "beta0"):
            _require(0 <= getattr(self, name) <= 1, f"{name} must be from 0 to 1")
        for name in ("alpha", "beta", "k"):
            _require(getattr(self, name) >= 0, f"{name} must be 0 or more")


@dataclass(frozen=True, kw_only=True)
class Degradation:
    """What is done to each image; the defaults do nothing.

    >>> Degradation.named("rotation") == Degradation(rotation=180)
    True
    """

    rotation: float = 0
    """The largest turn either way, in degrees."""
    min_scale: float = 1
    """The smallest size, as a share of the full one."""
    distortion: float = 0
    """The typical displacement of a point, as a share of the symbol's radius."""
    erasure: float = 0
    """The radius of a disc erased from the drawing, as a share of the symbol's radius."""
    stray_lines: int = 0
    """How many lines cross the symbol."""
    noise: Kanungo | None = None

    def __post_init__(self) -> None:
        _require(0 <= self.rotation <= 180, "rotation must be from 0 to 180 degrees")
        _require(0.1 <= self.min_scale <= 1, "min_scale must be from 0.1 to 1")
        _require(0 <= self.distortion <= 0.25, "distortion must be from 0 to 0.25")
        _require(0 <= self.erasure <= 0.5, "erasure must be from 0 to 0.5")
        _require(self.stray_lines >= 0, "stray_lines must be 0 or more")

    @staticmethod
    def named(name: "str | Degradation") -> "Degradation":
        """One of `PRESETS`; settings are returned as they are."""
        if isinstance(name, Degradation):
            return name
        if name.lower() not in PRESETS:
            raise InputError(f"No degradation is called {name!r}; use {', '.join(PRESETS)}.")
        return PRESETS[name.lower()]


_COMBINED = Degradation(rotation=180, min_scale=0.5, distortion=0.05, noise=Kanungo())

PRESETS = {
    "clean": Degradation(),
    "noise": Degradation(noise=Kanungo()),
    "rotation": Degradation(rotation=180),
    "scale": Degradation(min_scale=0.5),
    "distortion": Degradation(distortion=0.05),
    "upright": replace(_COMBINED, rotation=0),
    "combined": _COMBINED,
    "clutter": Degradation(rotation=180, erasure=0.25, stray_lines=2),
}
