"""The symbol recogniser as a scikit-learn estimator."""

import copy
from collections.abc import Iterable
from dataclasses import asdict, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from fca.context import Context
from fca.errors import InputError
from fca.files import StrPath
from fca.progress import Progress, silent
from symbols.images import Source, as_sources
from symbols.parallel import map_batches
from symbols.recognition import saving
from symbols.recognition.examples import Examples
from symbols.recognition.model import Model, Recognition
from symbols.recognition.settings import Descriptor, Rotation, Rows, Rule, Settings, Theta, Variant
from symbols.recognition.training import find_words, learn_vocabulary

if TYPE_CHECKING:
    from symbols.recognition.explanation import Explanation


class GaloisLatticeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Recognises symbols through the concepts of a lattice of visual words.

    Images are paths, arrays or Pillow images of any size, each with one symbol. A *drawing* is a
    training image or a changed copy of one.

    Parameters
    ----------
    variant : "dgl" keeps the words that at least `theta` of a class's drawings contain, "ndgl"
        the rarer ones and "gl" both.
    theta : a share from 0 to 1, or "auto" to choose it on held-out images.
    rule : "descent" takes the best object concept that a beam reaches from the top, "exact" the
        best concept whose intent the image contains, and "vote" a learned vote of the object
        concepts. "auto" chooses between "descent" and "vote" on held-out images.
    rows : one row of the context per "class", per "style" of about 12 like images, or per
        "image" and copy. "auto" is "image" for the vote and "style" otherwise.
    rotation : "upright" tells a 6 from a 9; "any" recognises a symbol at any angle.
    descriptor : "grid", "sift" or "shape-context".
    words : the size of the vocabulary. A small training set gets fewer.
    prune : clusters of fewer descriptors than this do not become words.
    augment : copies bring each class up to at least this many drawings.
    beam : how many concepts the descent follows at once.
    random_state : seeds the copies, k-means and the held-out images.
    n_jobs : the number of threads; -1 is one per core.

    Attributes
    ----------
    classes_ : the labels, sorted.
    context_ : the `fca.Context` of rows and words whose concepts decide.
    theta_, rule_, rows_ : what was given or chosen.
    calibration_ : the number of `held_out` drawings, the `errors` on them, and the
        `min_familiarity` below which a symbol is unknown.

    >>> from symbols.synthesis import samples
    >>> labels, images = zip(*samples(["diode", "door", "lamp"]))
    >>> classifier = GaloisLatticeClassifier(words=200).fit(images, labels)
    >>> classifier.predict([image for _, image in samples(["door"], 2, "upright")]).tolist()
    ['door', 'door']
    """

    def __init__(
        self,
        *,
        variant: Variant = "dgl",
        theta: Theta = "auto",
        rule: Rule = "auto",
        rows: Rows = "auto",
        rotation: Rotation = "upright",
        descriptor: Descriptor = "grid",
        words: int = 6400,
        prune: int = 1,
        augment: int = 60,
        beam: int = 16,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.variant = variant
        self.theta = theta
        self.rule = rule
        self.rows = rows
        self.rotation = rotation
        self.descriptor = descriptor
        self.words = words
        self.prune = prune
        self.augment = augment
        self.beam = beam
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[Source], y: ArrayLike, *, progress: Progress = silent) -> Self:
        """Learn from images `X` and their labels `y`. One image per class is enough."""
        settings = self.settings()
        examples = Examples.read(as_sources(X), y, settings.upright, self.n_jobs, progress)
        return self._learn(examples, settings, progress)

    def add(self, X: Iterable[Source], y: ArrayLike, *, progress: Progress = silent) -> Self:
        """Learn further classes, or more images of known ones, without the earlier images.

        The model holds their glyphs, so this gives what training on all at once would.
        """
        model = self._model
        new = Examples.read(as_sources(X), y, model.asked.upright, self.n_jobs, progress)
        return self._learn(model.examples + new, model.asked, progress)

    def refiltered(
        self,
        variant: Variant | None = None,
        theta: Theta | None = None,
        *,
        rule: Rule | None = None,
        rows: Rows | None = None,
    ) -> Self:
        """A trained copy with the same words and another filter, rule or rows."""
        model = self._model
        given: dict[str, Any] = {"variant": variant, "theta": theta, "rule": rule, "rows": rows}
        changes = {name: value for name, value in given.items() if value is not None}
        other, asked = copy.copy(self).set_params(**changes), replace(model.asked, **changes)
        parts = model.examples, model.vocabulary, model.bags
        return other._adopt(Model.learn(*parts, asked, self.n_jobs, silent))

    def predict(self, X: Iterable[Source]) -> NDArray[Any]:
        """The label of each image. An unreadable or blank one raises `fca.InputError`."""
        best = self._merits(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Iterable[Source]) -> NDArray[np.float64]:
        """The calibrated probability of each class, for each image."""
        return self._model.calibration.probabilities(self._merits(X))

    def decision_function(self, X: Iterable[Source]) -> NDArray[np.float64]:
        """The merit of each class under the rule; for two classes, the second's lead."""
        merits = self._merits(X)
        return merits[:, 1] - merits[:, 0] if len(self.classes_) == 2 else merits

    def recognise(
        self,
        X: Iterable[Source],
        *,
        top: int = 1,
        min_familiarity: float | None = None,
        progress: Progress = silent,
    ) -> list[Recognition]:
        """The `top` labels and scores of each image, or else why it could not be read."""
        if top < 1:
            raise InputError(f"top must be 1 or more, not {top}.")
        return self._model.recognise(as_sources(X), top, min_familiarity, self.n_jobs, progress)

    def explain(self, image: Source) -> "Explanation":
        """The concepts and words behind one answer."""
        from symbols.recognition.explanation import Explanation

        return Explanation(self._model, image)

    def save(self, path: StrPath) -> None:
        """Write the trained model at exactly `path`, as arrays and JSON."""
        saving.save(path, self._model)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a saved model; no code in the file is run."""
        model = saving.load(path)
        return cls(**asdict(model.asked))._adopt(model)

    def settings(self) -> Settings:
        """The parameters, checked, with a number for the seed."""
        values = self.get_params()
        if values.pop("n_jobs") == 0:
            raise InputError("n_jobs must be a number of threads, or -1 for one per core.")
        if not isinstance(self.random_state, Integral):
            values["random_state"] = check_random_state(self.random_state).randint(2**31 - 1)
        return Settings(**values)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = tags.input_tags.string = True
        return tags

    @property
    def _model(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def _learn(self, examples: Examples, settings: Settings, progress: Progress) -> Self:
        vocabulary = learn_vocabulary(examples, settings, self.n_jobs, progress)
        bags = find_words(examples, vocabulary, self.n_jobs, progress)
        return self._adopt(Model.learn(examples, vocabulary, bags, settings, self.n_jobs, progress))

    def _adopt(self, model: Model) -> Self:
        self.model_, self.classes_ = model, model.examples.classes
        self.context_: Context = model.judge.context
        self.theta_, self.rule_ = float(model.settings.theta), model.settings.rule
        self.rows_, self.calibration_ = model.settings.rows, model.calibration
        return self

    def _merits(self, X: Iterable[Source]) -> NDArray[np.float64]:
        model, images = self._model, as_sources(X)
        merits = map_batches(
            lambda positions: [each.verdict.merits for each in model.read(images, positions)],
            range(len(images)),
            self.n_jobs,
        )
        return np.reshape(merits, (len(images), len(self.classes_)))
