"""Average precision against the size of the query."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from fca.files import StrPath
from symbols.figures import write_figure
from symbols.retrieval.evaluation import Evaluation

_GROUPS = 5


def plot_by_size(evaluation: Evaluation, path: StrPath) -> None:
    """A dot for each query, and a line through the means, for the best method of each family."""
    ranked = sorted(evaluation.methods, key=lambda name: evaluation.summary(name).page_map or 0)
    best = {name.partition("-")[0]: name for name in ranked}.values()
    figure = Figure(figsize=(10, 4), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for panel, measure in zip(panels, ("spotting_ap", "page_ap"), strict=True):
        for number, method in enumerate(name for name in evaluation.methods if name in best):
            own = (each for each in evaluation.outcomes if each.method == method)
            pairs = ((each.area, getattr(each, measure)) for each in own)
            if dots := sorted(pair for pair in pairs if pair[1] is not None):
                groups = np.array_split(np.array(dots), min(_GROUPS, len(dots)))
                means = np.array([group.mean(axis=0) for group in groups])
                panel.scatter(*np.transpose(dots), s=9, alpha=0.3, color=f"C{number}")
                panel.plot(*means.T, marker="o", color=f"C{number}", label=method)
        panel.set(title=measure.removesuffix("_ap").title() + " AP", ylim=(-0.03, 1.03))
        panel.set(xscale="log", xlabel="Area of the query, in pixels")
        panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        panel.xaxis.set_minor_formatter(NullFormatter())
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")
    write_figure(figure, path)
