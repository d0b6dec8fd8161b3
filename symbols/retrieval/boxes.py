"""Boxes on pages: those that a search finds, and those that are known."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Box:
    """A rectangle in its page's own pixels."""

    page: str
    """The path within the indexed folder."""
    page_number: int
    """From 1, within a PDF or TIFF."""
    x: int
    y: int
    width: int
    height: int

    @property
    def sheet(self) -> tuple[str, int]:
        return self.page, self.page_number

    @property
    def rectangle(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.width, self.height


@dataclass(frozen=True)
class Hit(Box):
    score: float
    """From 0 to 1; over 0.5 is a likely match, whatever the query."""


@dataclass(frozen=True)
class Occurrence(Box):
    label: str
