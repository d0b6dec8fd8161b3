"""The symbol recogniser as a scikit-learn estimator."""

import copy
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from fca.context import Context
from fca.errors import InputError
from fca.files import StrPath
from fca.progress import Progress, silent
from symbols.images import Source
from symbols.parallel import map_threads
from symbols.recognition import saving
from symbols.recognition.filtering import Rows, Variant
from symbols.recognition.model import Model, Recognition, Trace
from symbols.recognition.reading import as_sources
from symbols.recognition.training import Frequencies, Trainer

Rotation = Literal["upright", "any"]

_CHOICES = {"variant": Variant, "rotation": Rotation, "rows": Rows}
_RANGES = {"words": (2, 50_000), "augment": (0, 1000), "beam": (1, 100_000)}


class GaloisLatticeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Recognises symbols by descending a concept lattice of visual words.

    Images are paths, arrays or Pillow images of any size, each with one symbol.

    Parameters
    ----------
    variant : "dgl" keeps the words that at least `theta` of a class's drawings contain, "ndgl"
        the rarer ones and "gl" both.
    theta : a share from 0 to 1.
    words : the size of the vocabulary. A small training set gets fewer.
    rotation : "upright" tells a 6 from a 9; "any" recognises a symbol at any angle.
    rows : "style" gives the context one row for every 12 or so images of a class that are drawn
        alike, and "class" one row per class.
    augment : warped copies bring each class up to at least this many drawings.
    beam : how many concepts the descent follows at once.
    random_state : seeds the copies and k-means.
    n_jobs : the number of threads; -1 is one per core.

    Attributes
    ----------
    classes_ : the labels, sorted.
    context_ : the `fca.Context` of rows and words whose lattice decides.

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
        theta: float = 0.25,
        words: int = 4000,
        rotation: Rotation = "upright",
        rows: Rows = "style",
        augment: int = 30,
        beam: int = 16,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.variant = variant
        self.theta = theta
        self.words = words
        self.rotation = rotation
        self.rows = rows
        self.augment = augment
        self.beam = beam
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[Source], y: ArrayLike, *, progress: Progress = silent) -> Self:
        """Learn from images `X` and their labels `y`. One image per class is enough."""
        self._check_settings()
        images, labels = as_sources(X), np.asarray(y)
        if labels.shape != (len(images),):
            raise InputError(f"Give one label per image: {len(images)}, not {labels.size}.")
        if not images:
            raise InputError("There are no images to train on.")
        classes, numbers = np.unique(labels, return_inverse=True)
        trainer = Trainer(
            images,
            numbers,
            upright=self.rotation == "upright",
            augment=self.augment,
            seed=check_random_state(self.random_state).randint(2**31 - 1),
            n_jobs=self.n_jobs,
            progress=progress,
        )
        vocabulary = trainer.learn_vocabulary(self.words)
        return self._adopt(trainer.count_words(vocabulary, self.rows), classes)

    def refiltered(self, variant: Variant, theta: float | None = None) -> Self:
        """A trained copy with another filter; this needs no images and takes no time."""
        model = self._model
        other = copy.copy(self).set_params(
            variant=variant, theta=self.theta if theta is None else theta
        )
        other._check_settings()
        return other._adopt(model.frequencies, model.labels)

    def predict(self, X: Iterable[Source]) -> NDArray[Any]:
        """The label of each image. An unreadable or blank one raises `fca.InputError`."""
        best = self._class_scores(X).argmax(axis=1)
        return self.classes_[best]

    def score_classes(self, X: Iterable[Source]) -> NDArray[np.float64]:
        """A score from 0 to 1 per image and class; 0 where the descent passed the class by."""
        return self._class_scores(X).clip(min=0)

    def decision_function(self, X: Iterable[Source]) -> NDArray[np.float64]:
        """`score_classes` as scikit-learn wants it: for two classes, the second's lead."""
        scores = self.score_classes(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def recognise(self, X: Iterable[Source], *, progress: Progress = silent) -> list[Recognition]:
        """The label and score of each image, or else the reason why it could not be read."""
        return self._model.recognise(as_sources(X), self.n_jobs, progress)

    def trace(self, image: Source) -> Trace:
        """The label of one image, the path of concepts to it, and where its words lie."""
        return self._model.trace(image)

    @property
    def context_(self) -> Context:
        return self._model.context

    def save(self, path: StrPath) -> None:
        """Write the trained model at exactly `path`, as arrays and JSON."""
        model = self._model
        saving.save(path, self._settings_, model.labels, model.frequencies)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a saved model; no code in the file is run."""
        with saving.opened(path) as (settings, labels, frequencies):
            return cls(**settings)._adopt(frequencies, labels)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = tags.input_tags.string = True
        return tags

    @property
    def _model(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def _adopt(self, frequencies: Frequencies, labels: NDArray[Any]) -> Self:
        model = Model(frequencies, labels, self.variant, self.theta, self.beam)
        if wordless := model.wordless_labels():
            raise InputError(
                f"{self.variant.upper()} with theta {self.theta:g} leaves class {wordless[0]!r} "
                f"no words; {'raise' if self.variant == 'ndgl' else 'lower'} theta."
            )
        self.model_, self.classes_ = model, labels
        # As they were when training: `set_params` afterwards must not change the saved model.
        self._settings_ = self.get_params()
        del self._settings_["n_jobs"]
        if not isinstance(self.random_state, Integral):
            self._settings_["random_state"] = None
        return self

    def _class_scores(self, X: Iterable[Source]) -> NDArray[np.float64]:
        model, images = self._model, as_sources(X)
        scores = map_threads(
            lambda position: model.class_scores(images[position], position),
            range(len(images)),
            self.n_jobs,
            silent,
            "Classifying",
        )
        return np.reshape(scores, (len(images), len(self.classes_)))

    def _check_settings(self) -> None:
        for name, kind in _CHOICES.items():
            if (value := getattr(self, name)) not in get_args(kind):
                choices = ", ".join(get_args(kind))
                raise InputError(f"{name} must be one of {choices}, not {value!r}.")
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or not least <= int(value) <= most:
                raise InputError(
                    f"{name} must be a whole number from {least} to {most:,}, not {value!r}."
                )
        if not isinstance(self.theta, Real) or not 0 <= self.theta <= 1:
            raise InputError(f"theta must be a share from 0 to 1, not {self.theta!r}.")
        if self.n_jobs == 0:
            raise InputError("n_jobs must be a number of threads, or -1 for one per core.")
