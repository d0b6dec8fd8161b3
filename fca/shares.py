"""Shares as people type them."""

from fractions import Fraction


def parse_share(share: object) -> Fraction | None:
    """The exact value, since 0.07 * 100 is a little over 7 in floating point.

    >>> [parse_share(each) for each in (0.25, "25 %", "0,25", "1,000", "120%", "half")]
    [Fraction(1, 4), Fraction(1, 4), Fraction(1, 4), None, None, None]
    """
    text = str(share).strip()
    if text.startswith("0,") or text.endswith("%"):
        text = text.replace(",", ".")
    try:
        # Through a float, because Fraction would spell out all of 1e999999999.
        value = Fraction(repr(float(text.removesuffix("%")))) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None
