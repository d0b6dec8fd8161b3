"""Write api.md from the signatures and docstrings of the public names."""

import importlib
import inspect
from functools import cached_property
from pathlib import Path

PAGES = {
    "fca": "[lattices](lattices.md), [formats](formats.md), [scaling](scaling.md)",
    "fca.structure": "[structure](structure.md)",
    "fca.measures": "[measures](measures.md)",
    "fca.rules": "[rules](rules.md)",
    "fca.drawing": "[diagrams](diagrams.md)",
    "symbols": "[recognition](recognition.md)",
    "symbols.synthesis": "[synthesis](synthesis.md)",
    "symbols.retrieval": "[spotting](spotting.md)",
    "symbols.ocrf": "[outliers](outliers.md)",
    "symbols.texture": "[textures](textures.md)",
}
FOR_OTHER_MODULES = {
    *("batches", "check_name", "checked_labels", "na_is_missing", "scales", "settings"),
    *("to_stored", "without_pictures"),
}
INTRODUCTION = """\
# API reference

These names are public; all others may change. `help()` gives each one's types and whole docstring.
`python docs/make_api.py` writes this page.

| Parameter | Meaning, wherever it appears |
|---|---|
| `min_support` | A count if it is an integer, a share if it is a float, or text such as `"5%"` |
| `n_jobs` | Threads: -1 is every core, -2 all but one, and `None` one |
| `progress` | Called with a stage's name, the steps done, and their total or `None` |
| `executor` | A `concurrent.futures` executor, such as a [cluster's](cluster.md) |
| `max_concepts`, `max_rules` | [Limits](limits.md); `None` lifts them |

Mistakes raise `fca.InputError`, and jobs over a limit `fca.LimitError`. The library never prints:
notices go to the loggers `fca` and `symbols`.
"""


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] in ("fca", "symbols")


def parameters(function):
    shown = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and not any(text.startswith("*") for text in shown):
            shown.append("*")
        default = getattr(each.default, "__name__", repr(each.default))
        bare = str(each.replace(annotation=each.empty, default=each.empty))
        shown.append(bare if each.default is each.empty else f"{bare}={default}")
    return "(" + ", ".join(text for text in shown if text != "self") + ")"


def summary(thing):
    text = inspect.cleandoc(thing.__doc__ or "").partition("\n\n")[0]
    generated = text.startswith(f"{getattr(thing, '__name__', '')}(")  # by NamedTuple or dataclass
    return "" if generated or text.startswith(">>>") else " ".join(text.split())


def members(kind, listed):
    """What a class documents, or inherits from a class of ours that has no entry of its own."""
    bases = [base for base in kind.__mro__[:0:-1] if is_ours(base) and base not in listed]
    own = {name: each for base in [*bases, kind] for name, each in vars(base).items()}
    for name, member in own.items():
        if name.startswith("_") or name in FOR_OTHER_MODULES or not summary(getattr(kind, name)):
            continue
        if isinstance(member, property | cached_property):
            yield name, summary(member)
        elif inspect.isroutine(member) and is_ours(bound := getattr(kind, name)):
            yield name + parameters(bound), summary(bound)


def entry(name, text, indent=""):
    return f"{indent}- `{name}`" + (f": {text}" if text else "")


def section(name):
    module = importlib.import_module(name)
    things = {each: getattr(module, each) for each in sorted(module.__all__, key=str.lower)}
    classes = [each for each in things.values() if inspect.isclass(each)]
    yield f"\n## {name}\n\nSee {PAGES[name]}.\n"
    for title, thing in things.items():
        if inspect.isfunction(thing):
            yield entry(title + parameters(thing), summary(thing))
        elif inspect.isclass(thing):
            made_elsewhere = issubclass(thing, Exception) or summary(thing).startswith("Made by")
            yield entry(title + ("" if made_elsewhere else parameters(thing)), summary(thing))
            yield from (entry(*each, "  ") for each in members(thing, classes))
        elif not inspect.ismodule(thing):
            yield entry(title, "")


def reference():
    return INTRODUCTION + "".join(f"{line}\n" for name in PAGES for line in section(name))


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(reference(), "utf-8")
