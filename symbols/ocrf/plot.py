"""The critical-difference plot of a ranking."""

from matplotlib.figure import Figure

from fca.files import StrPath
from symbols.figures import write_figure
from symbols.ocrf.ranking import Ranking

_INK, _BAR = "#222222", "#c0392b"


def plot_ranking(ranking: Ranking, path: StrPath) -> None:
    """Draw the mean ranks on an axis; a bar joins methods that do not differ significantly."""
    count, groups = len(ranking.ranks), ranking.groups
    left_count = (count + 1) // 2
    top = 1 + 0.5 * len(groups)
    figure = Figure(figsize=(6, 0.25 * (top + left_count + 3)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0.6, count + 0.4), ylim=(top + left_count, -3))
    axes.set_axis_off()
    axes.hlines(0, 1, count, _INK)
    axes.vlines(range(1, count + 1), -0.25, 0, _INK)
    for tick in range(1, count + 1):
        axes.text(tick, -0.4, str(tick), ha="center", va="bottom")
    for place, (method, rank) in enumerate(ranking.ranks.items()):
        is_left = place < left_count
        depth = top + (place if is_left else count - 1 - place)
        end, align = (0.8, "right") if is_left else (count + 0.2, "left")
        axes.plot([rank, rank, end], [0, depth, depth], color=_INK, linewidth=0.8)
        axes.text(end, depth, f" {method} ({rank:.2f}) ", ha=align, va="center")
    for place, group in enumerate(groups):
        ends = ranking.ranks[group[0]] - 0.04, ranking.ranks[group[-1]] + 0.04
        axes.hlines(0.5 + 0.5 * place, *ends, _BAR, linewidth=3.5)
    title = "Mean rank; 1 is best"
    if difference := ranking.critical_difference:
        axes.hlines(-1.7, 1, min(1 + difference, count), _BAR, linewidth=1.5)
        title += f". Critical difference: {difference:.2f}"
    axes.text(1, -2, title, va="bottom")
    write_figure(figure, path, dpi=150, bbox_inches="tight")
