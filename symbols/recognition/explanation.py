"""The reasons for one answer: the concepts that decided, and the words behind their scores."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fca.descent import Match
from fca.drawing import Drawing, draw
from fca.files import StrPath
from symbols.images import Source
from symbols.recognition import vote
from symbols.recognition.model import Model
from symbols.recognition.pictures import Gallery, OnDemand


class Side(NamedTuple):
    """The winner or the runner-up."""

    label: Any
    score: float
    match: Match
    """The concept that speaks most for the class, its score, and the path to it from the top."""
    row: int
    """A row of the class in that concept's extent."""


class Word(NamedTuple):
    name: str
    position: int
    """Among the attributes of the model's context."""
    weight: float
    places: NDArray[np.float64]
    """Its x and y in the image's own pixels, once for each time that it was seen."""


class Explanation:
    """Made by `GaloisLatticeClassifier.explain`.

    Attributes
    ----------
    answer : the `Recognition`, with up to five candidates.
    winner, runner_up : a `Side` each. A model of one class has no runner-up.
    """

    def __init__(self, model: Model, image: Source) -> None:
        self.model, self.image, self.gallery = model, image, Gallery(model)
        (self.reading,) = model.read([image])
        self.answer = model.answer(self.reading.verdict, 5, None)
        self._judge = model.judge
        self._query = np.unique(self.reading.occurrences.words)
        self._scores = self._judge.descent.object_scores(self._query)
        self._classes = [model.labels.index(each.label) for each in self.answer.candidates[:2]]
        self.sides = [self._side(place) for place in range(len(self._classes))]
        self.winner, self.runner_up = self.sides[0], next(iter(self.sides[1:]), None)

    @cached_property
    def votes(self) -> list[tuple[str, float]]:
        """Under the vote, each object concept's part in the winner's margin, the largest first."""
        order = np.argsort(-self._row_votes, kind="stable")
        objects = self._judge.context.objects
        return [
            (objects[row], float(self._row_votes[row])) for row in order if self._row_votes[row]
        ]

    @cached_property
    def words(self) -> list[Word]:
        """The image's words, from the most for the winner to the most for the runner-up.

        A concept's score is shared out among the words that it matched. The weights add up to
        the winner's margin in the vote, or else to the gap between the two concepts' scores.
        """
        judge = self._judge
        if len(rows := np.flatnonzero(self._row_votes)):
            intents = judge.context.rows.take(rows).to_array()
            amounts = self._row_votes[rows]
        else:
            intents = np.array([side.match.concept.intent_bits.tolist() for side in self.sides])
            amounts = np.array([side.match.score for side in self.sides]) * [1, -1][: len(intents)]
        matched = intents[:, self._query] * judge.weights[self._query]
        parts = (amounts / matched.sum(axis=1).clip(min=1e-12)) @ matched
        return [self._word(self._query[at], parts[at]) for at in np.argsort(-parts, kind="stable")]

    @cached_property
    def missing(self) -> list[Word]:
        """The words of the winning concept that the image lacks, the most expected first.

        The weight is the share of the class's drawings that contain the word.
        """
        bags, intent = self.model.bags, self.winner.match.concept.intent_bits
        lacking = np.setdiff1d(list(intent.search(1)), self._query).astype(int)
        own = bags.words.take(np.flatnonzero(bags.classes == self._classes[0]))
        shares = np.bincount(own.items, minlength=own.width) / len(own)
        order = lacking[np.argsort(-shares[lacking], kind="stable")]
        return [self._word(word, shares[word]) for word in order]

    def draw(self, **options: Any) -> Drawing:
        """The paths to the winner's concept, highlighted, and to the runner-up's."""
        context, drawings = self._judge.context, self._judge.table.drawings.tolist()
        concepts = [concept for side in self.sides for concept in side.match.path]
        looks = {
            "highlight": self.winner.match.path,
            "notes": {side.match.concept: f"match {side.match.score:.2f}" for side in self.sides},
            "object_pictures": OnDemand(
                context.objects, lambda at: self.gallery.symbol(*drawings[at])
            ),
            "attribute_pictures": OnDemand(context.attributes, self.picture_of),
        }
        return draw(concepts, **looks | options)

    def picture_of(self, word: int) -> Any:
        """The word's patch in the image, or else in a training drawing."""
        own = self.gallery.patch(self.reading.glyph.canvas, self.reading.occurrences, word)
        return self.gallery.word(word, self._classes) if own is None else own

    def export(self, path: StrPath) -> None:
        """Write the whole explanation as an .html page, or its diagram in another format."""
        if Path(path).suffix.lower() in (".html", ".htm"):
            from symbols.recognition.page import write_page

            write_page(self, path)
        else:
            self.draw().export(path)

    @cached_property
    def _row_votes(self) -> NDArray[np.float64]:
        votes = np.zeros(len(self._scores))
        if self._judge.rule == "vote" and len(self._classes) == 2:
            for own, rival, sign in (*self._classes, 1), (*self._classes[::-1], -1):
                rows = self._judge.rows_of(own)
                votes[rows] = (
                    sign * self._judge.votes[rows, rival] * vote.strengths(self._scores[rows])
                )
        return votes

    def _side(self, place: int) -> Side:
        judge, number = self._judge, self._classes[place]
        rows, label_and_score = judge.rows_of(number), self.answer.candidates[place]
        row = rows.start + int(self._scores[rows].argmax())
        match = judge.descent.match_object(self._query, row)
        if judge.rule == "exact":
            concepts, merits = judge.exact_merits(self._query)
            if merits[:, number].any():
                met = judge.descent.run(self._query)
                match = judge.descent.match(met, concepts[merits[:, number].argmax()])
                row = match.concept.extent_bits.index(1, rows.start, rows.stop)
        elif judge.rule == "descent" and not place:
            met = judge.descent.run(self._query)
            row = int(np.where(met.object_concepts >= 0, self._scores, -1).argmax())
            match = judge.descent.match(met, met.object_concepts[row])
        return Side(*label_and_score, match, row)

    def _word(self, position: int, weight: Any) -> Word:
        words, points = self.reading.occurrences
        places = self.reading.glyph.in_image(points[words == position])
        return Word(self._judge.context.attributes[position], int(position), float(weight), places)
