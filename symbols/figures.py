"""Writing a plot in the format of its suffix."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from fca.errors import InputError
from fca.files import StrPath, replacing


def plot_format(path: StrPath) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".png", ".pdf"):
        raise InputError(f"{path} has an unknown suffix; use .svg, .png or .pdf.")
    return suffix[1:]


def write_figure(figure: Figure, path: StrPath, **saving: Any) -> None:
    format = plot_format(path)
    with replacing(path) as stream:
        figure.savefig(stream, format=format, **saving)
