"""Attribute exploration: an expert confirms or refutes what the examples so far suggest.

Each question is the implication with the shortest premise in the examples' canonical basis that is
not accepted yet. All that bear on its premise are then settled, so no accepted implication ever
becomes redundant, and together they end as the canonical basis of the expert's whole domain.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from fca import storage
from fca.context import Context
from fca.errors import InputError
from fca.files import StrPath
from fca.listing.set_table import braced
from fca.rules.basis import canonical_basis
from fca.rules.implications import Implication, Implications, listed
from fca.rules.rule_list import spell
from fca.storage.context import context_fields, list_arrays, restored_context

KIND = "saved exploration"
VERSION = 1


class Counterexample(NamedTuple):
    name: str
    attributes: Iterable[str]


Expert = Callable[
    [Implication], "Literal[True] | Counterexample | tuple[str, Iterable[str]] | None"
]
"""Answers True to accept, a name and its attributes to refute, or None to stop for now."""


class Exploration:
    """An exploration that can be taken one answer at a time.

    >>> exploration = Exploration(Context([[1, 1]], ["duck"], ["swims", "flies"]))
    >>> print(exploration.question)
    {} -> {swims, flies}
    >>> exploration.refute("carp", ["swims"])
    >>> print(exploration.question)
    {} -> {swims}
    """

    def __init__(self, context: Context) -> None:
        for name in context.attributes:
            context.attribute_names.position(name)  # answers go by name, so each must be unique
        self.start = context
        self.context = context
        """The first examples, and then the counterexamples."""
        self.answers: list[Implication | Counterexample] = []
        self._open: tuple[Implications, list[int]] | None = None

    @property
    def accepted(self) -> list[Implication]:
        return [answer for answer in self.answers if isinstance(answer, Implication)]

    @property
    def counterexamples(self) -> list[Counterexample]:
        """The objects that were given as answers."""
        return [answer for answer in self.answers if isinstance(answer, Counterexample)]

    @property
    def implications(self) -> Implications:
        """The accepted implications, with their supports among all the examples."""
        accepted = Implications.of(self.accepted, self.context.attributes)
        supports = [self.context.extent_bits(each.premise).count() for each in self.accepted]
        accepted.columns["support"] = np.array(supports, np.int64)
        return accepted

    @property
    def question(self) -> Implication | None:
        """The implication to accept or refute next; None once the exploration is complete."""
        basis, waiting = self._questions()
        return basis[waiting[-1]] if waiting else None

    @property
    def open_questions(self) -> int:
        """How many questions are left if all are accepted."""
        return len(self._questions()[1])

    def accept(self) -> None:
        """Confirm the question."""
        self.answers.append(self._asked())
        self._questions()[1].pop()

    def refute(self, name: str, attributes: Iterable[str]) -> None:
        """Add an object with all its attributes. One that does not fit changes nothing."""
        question, names = self._asked(), self.context.attribute_names
        name, row = str(name), names.of(names.bits(listed(attributes)))
        self.check_name(name)
        if lacking := [each for each in question.premise if each not in row]:
            raise InputError(f"{name} is no counterexample, as it lacks {braced(lacking)}.")
        has = set(row)
        if has.issuperset(question.conclusion):
            raise InputError(
                f"{name} is no counterexample, as it has all of {braced(question.conclusion)}."
            )
        for accepted in self.accepted:
            if has.issuperset(accepted.premise) and not has.issuperset(accepted.conclusion):
                lacking = [each for each in accepted.conclusion if each not in has]
                raise InputError(
                    f"{name} contradicts the accepted {accepted}, as it lacks {braced(lacking)}."
                )
        self.answers.append(Counterexample(name, row))
        self._gather_examples()

    def check_name(self, name: str) -> None:
        """Refuse a name that a new object cannot have."""
        if not name.strip() or name in self.context.objects:
            raise InputError(f"The name {name!r} is empty or taken; choose another.")

    def undo(self) -> None:
        """Take back the last answer."""
        if not self.answers:
            raise InputError("There is no answer to take back.")
        self.answers.pop()
        self._gather_examples()

    def save(self, path: StrPath) -> None:
        """Store the first examples and the answers so far."""
        fields = context_fields(self.start) | {"answers": [each._asdict() for each in self.answers]}
        storage.save(path, KIND, VERSION, fields, list_arrays(rows=self.start.rows))

    @classmethod
    def open(cls, path: StrPath) -> Exploration:
        """Go on with a saved exploration."""
        with storage.opened(path, KIND, VERSION) as (_, fields, arrays):
            try:
                exploration = cls(restored_context(fields, arrays))
                exploration.answers = list(map(_stored_answer, fields["answers"]))
                exploration._gather_examples()
                if not all(exploration.context.holds(*each[:2]) for each in exploration.accepted):
                    raise ValueError("an example contradicts an accepted implication")
            except InputError as error:  # the file is at fault, not a name that the user gave
                raise ValueError(error) from error
            return exploration

    @classmethod
    def resume(cls, context: Context, path: StrPath) -> Exploration:
        """Go on with the exploration of `context` saved at `path`, or begin one."""
        if not Path(path).exists():
            return cls(context)
        exploration = cls.open(path)
        if context not in (exploration.start, exploration.context):
            raise InputError(
                f"{path} explores other examples; resume it by itself, or save to another file."
            )
        return exploration

    def _asked(self) -> Implication:
        if (question := self.question) is None:
            raise InputError("The exploration is complete; there is no question to answer.")
        return question

    def _questions(self) -> tuple[Implications, list[int]]:
        """The examples' basis, and the numbers of its open implications with the next one last."""
        if self._open is None:
            basis = canonical_basis(self.context)
            settled = {each.premise for each in self.accepted}
            premises = spell(basis.premises, basis.attributes)
            order = np.argsort(basis.premises.sizes, kind="stable")[::-1].tolist()
            self._open = basis, [number for number in order if premises[number] not in settled]
        return self._open

    def _gather_examples(self) -> None:
        self.context = self.start.add_objects(dict(self.counterexamples))
        self._open = None


def _stored_answer(fields: dict[str, Any]) -> Implication | Counterexample:
    if "name" in fields:
        return Counterexample(fields["name"], tuple(fields["attributes"]))
    return Implication(tuple(fields["premise"]), tuple(fields["conclusion"]), fields["support"])


def explore(context: Context, expert: Expert, *, path: StrPath | None = None) -> Exploration:
    """Put questions to `expert` until none is left or it answers None.

    With a `path`, every answer is saved there at once, and a saved exploration is resumed.
    """
    exploration = Exploration(context) if path is None else Exploration.resume(context, path)
    while (question := exploration.question) is not None:
        match answer := expert(question):
            case None:
                break
            case (name, attributes):
                exploration.refute(name, attributes)
            case _ if isinstance(answer, bool | np.bool_) and answer:
                exploration.accept()
            case _:
                raise InputError(
                    f"The expert answered {answer!r}; answer True to accept, a name and its "
                    "attributes to refute, or None to stop."
                )
        if path is not None:
            exploration.save(path)
    return exploration
