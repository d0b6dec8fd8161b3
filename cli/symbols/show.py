"""`fca symbols explain` and `lattice`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.shared.listing import chosen
from cli.shared.options import json_option
from cli.shared.output import print_facts, print_json, require_writable, tell
from cli.shared.search import chosen_support, min_support_option, top_option
from cli.symbols.options import FILE

if TYPE_CHECKING:
    from symbols.recognition.explanation import Side, Word

_WORDS_NAMED = 8
_READABLE_CONCEPTS = 150


@click.command()
@click.argument("model", type=FILE)
@click.argument("image", type=FILE)
@click.option(
    "-o",
    "--output",
    type=FILE,
    help="Write the explanation as .html, or its diagram alone as .svg, .png or .pdf.",
)
@json_option
def explain(model: Path, image: Path, output: Path | None, as_json: bool) -> None:
    """Show why IMAGE gets its label: the concepts, the deciding words and the runner-up.

    \b
    Example:
      fca symbols explain symbols.model datasets/symbols/test/door/001.png -o why.html
    """
    from symbols import GaloisLatticeClassifier

    require_writable(output, model, image)
    classifier = GaloisLatticeClassifier.load(model)
    why = classifier.explain(image)
    if output:
        why.export(output)
    deciding = [word for word in why.words if word.weight > 0][:_WORDS_NAMED]
    facts = {"image": str(image), "label": why.winner.label, "rule": classifier.rule_}
    if as_json:
        facts |= _side(why.winner) | {
            "familiarity": why.answer.familiarity,
            "runner_up": why.runner_up and _side(why.runner_up),
            "votes": dict(why.votes),
            "deciding_words": [_word(word) for word in deciding],
            "missing_words": [word.name for word in why.missing],
        }
        print_json(facts)
        return
    facts["score"] = f"{why.winner.score:.3f}"
    if why.runner_up:
        facts["runner-up"] = f"{why.runner_up.label} ({why.runner_up.score:.3f})"
    facts["rows_on_the_path"] = " > ".join(f"{each.support:,}" for each in why.winner.match.path)
    facts["deciding_words"] = ", ".join(word.name for word in deciding)
    facts["missing_words"] = ", ".join(word.name for word in why.missing[:_WORDS_NAMED])
    print_facts(facts | {"output": str(output)} if output else facts, as_json)


def _side(side: Side) -> dict[str, Any]:
    path = [{"extent": concept.extent, "intent": concept.intent} for concept in side.match.path]
    return {"label": side.label, "score": side.score, "match": side.match.score, "path": path}


def _word(word: Word) -> dict[str, Any]:
    return {"word": word.name, "weight": word.weight, "places": word.places.round(1).tolist()}


@click.command()
@click.argument("model", type=FILE)
@click.option(
    "-o",
    "--output",
    required=True,
    type=FILE,
    metavar="OUT",
    help="A diagram (.html, .svg, .png, .pdf, ...), a .lattice, or a context (.cxt, .csv, ...).",
)
@click.option("--classes", metavar="NAMES", help="Only these classes, with commas between them.")
@click.option(
    "--by-class", is_flag=True, help="One row per class, in place of the model's own rows."
)
@click.option("--context", "as_context", is_flag=True, help="Write the context to a .json OUT.")
@min_support_option
@top_option
@json_option
def lattice(
    model: Path,
    output: Path,
    classes: str | None,
    by_class: bool,
    as_context: bool,
    min_support: str | None,
    top: int | None,
    as_json: bool,
) -> None:
    """Export the context or the lattice of MODEL, with pictures of its symbols and words.

    If a diagram cannot hold the lattice, it shows one row per class, and then only the concepts
    with the most classes. A message says so.

    \b
    Examples:
      fca symbols lattice symbols.model -o symbols.html
      fca symbols lattice symbols.model -o three.svg --classes door,window,stairs
      fca symbols lattice symbols.model -o symbols.cxt
    """
    from fca.drawing.formats import limited, max_concepts
    from fca.engine.options import MAX_CONCEPTS
    from fca.formats import SUFFIXES
    from fca.names import Names
    from symbols import GaloisLatticeClassifier, pictured_context

    require_writable(output, model)
    suffix = output.suffix.lower()
    as_context = as_context or (suffix in SUFFIXES and suffix != ".json")
    limit = None if as_context or suffix == ".lattice" else max_concepts(output)
    classifier = GaloisLatticeClassifier.load(model)
    known = Names("class", classifier.classes_, len(classifier.classes_))
    wanted = None if classes is None else chosen(known, [classes], known=False)
    context, pictures = pictured_context(classifier, wanted, by_class=by_class)
    if limit and min_support is None and top is None and context.support_for_top(limit) > 1:
        if not by_class and classifier.context_.shape[0] > len(classifier.classes_):
            context, pictures = pictured_context(classifier, wanted, by_class=(by_class := True))
            tell(f"The model's own lattice is too large, so {output} has a row per class.")
        if context.support_for_top(limit) > 1:
            top = _READABLE_CONCEPTS
            tell(f"{output} shows only the top of the lattice; name --classes to see it whole.")
    facts: dict[str, Any] = dict(zip(("objects", "attributes"), context.shape, strict=True))
    if as_context:
        context.write(output)
    else:
        with limited(output if limit else None, MAX_CONCEPTS) as most:
            built = context.lattice(
                chosen_support(context, min_support, top, -1), max_concepts=most
            )
        built.export(output, max_names=4, **pictures)
        facts |= {"concepts": len(built), "edges": built.edge_count}
        facts |= {"min_support": built.min_support} if built.min_support or as_json else {}
    facts |= {"by_class": by_class} if as_json else {}
    print_facts(facts | {"output": str(output)}, as_json)
