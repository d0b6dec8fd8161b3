"""From an image to keypoints, and from their descriptors to words and vectors."""

import warnings
from collections.abc import Sequence
from types import ModuleType
from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from fca.errors import InputError
from fca.extras import require
from symbols import images
from symbols.codebook import Codebook
from symbols.retrieval.methods import DIMENSIONS

Floats = NDArray[np.float32]

BRANCHES = 100
WORDS = BRANCHES**2
_CLUSTERS = 64
_FISHER_INPUT = 64  # SIFT is decorrelated to this length, to suit a diagonal mixture
_MARGIN = 16  # the detector passes over whatever is near the border
_TREE_SAMPLE, _CLUSTER_SAMPLE, _WINDOWS = 200_000, 20_000, 1400


class Keypoints(NamedTuple):
    points: Floats
    descriptors: Floats


def detector() -> ModuleType:
    return require("pyhesaff", "keypoints", "Finding Hessian-affine keypoints")


def detect(pixels: images.Pixels) -> Keypoints:
    """Hessian-affine keypoints, with SIFT descriptors of unit length."""
    grey = cv2.copyMakeBorder(images.load(pixels), *[_MARGIN] * 4, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    frames, sift = detector().detect_feats_in_image(np.dstack([grey] * 3))
    points = np.asarray(frames[:, :2] - _MARGIN, np.float32)
    return Keypoints(points, normalised(np.asarray(sift, np.float32)))


def normalised(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Encoders(NamedTuple):
    trunk: Floats
    leaves: Floats
    """With `trunk`, the two levels of hierarchical k-means."""
    centres: Floats
    """VLAD's clusters."""
    rotation: Floats
    priors: Floats
    means: Floats
    variances: Floats
    """With the three before it, the Gaussian mixture of Fisher vectors."""
    origins: Floats
    axes: Floats
    """With `origins`, the PCA of VLAD and then of Fisher vectors."""

    @classmethod
    def learn(cls, pages: Sequence[Keypoints]) -> Self:
        from sklearn.decomposition import PCA
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        random = np.random.default_rng(0)
        sample = random.permutation(np.concatenate([page.descriptors for page in pages]))
        sample, few = sample[:_TREE_SAMPLE], sample[:_CLUSTER_SAMPLE]
        if len(sample) < 2 * BRANCHES:
            raise InputError(f"The pages have only {len(sample)} keypoints; add more pages.")
        trunk = Codebook.learn(few, BRANCHES)
        branch_of = trunk.nearest(sample)[:, 0]
        leaves = [
            Codebook.learn(np.vstack([centre, sample[branch_of == branch]]), BRANCHES).centres
            for branch, centre in enumerate(trunk.centres)
        ]
        rotation = PCA(_FISHER_INPUT, random_state=0).fit(few).components_.T
        mixture = GaussianMixture(
            _CLUSTERS, covariance_type="diag", reg_covar=1e-4, max_iter=15, random_state=0
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            mixture.fit(few @ rotation)
        draft = cls(
            trunk.centres,
            np.stack([np.resize(each, (BRANCHES, each.shape[1])) for each in leaves]),
            Codebook.learn(few, _CLUSTERS).centres,
            rotation,
            mixture.weights_,
            mixture.means_,
            mixture.covariances_,
            *np.empty((2, 0), np.float32),
        )
        # A few pages cannot span 1,024 axes, so these are learnt from windows of many sizes.
        pages = [page for page in pages if len(page.points)]
        windows = []
        for i in range(_WINDOWS):
            points, descriptors = pages[i % len(pages)]
            distances = abs(points - random.choice(points)).max(axis=1)
            windows.append(draft._aggregate(descriptors[distances < 2 ** random.uniform(4.5, 8)]))
        vectors = np.stack(windows, axis=1)
        origins = vectors.mean(axis=1)
        axes = [_principal_axes(each) for each in vectors - origins[:, None]]
        return draft._replace(origins=origins, axes=np.stack(axes))

    def words(self, descriptors: Floats) -> NDArray[np.int32]:
        branches = Codebook(self.trunk).nearest(descriptors)[:, 0]
        words = branches * BRANCHES
        for branch in np.unique(branches):
            own = branches == branch
            words[own] += Codebook(self.leaves[branch]).nearest(descriptors[own])[:, 0]
        return words

    def vectors(self, descriptors: Floats) -> Floats:
        """VLAD and the Fisher vector, on their principal axes."""
        return (self.axes @ (self._aggregate(descriptors) - self.origins)[..., None])[..., 0]

    def _aggregate(self, descriptors: Floats) -> Floats:
        both = np.stack([self.vlad(descriptors), self.fisher(descriptors)]).astype(np.float32)
        return normalised(np.sign(both) * np.sqrt(abs(both)))

    def vlad(self, descriptors: Floats) -> Floats:
        """Each cluster's sum of residuals (Jégou and others, 2010)."""
        members = np.arange(_CLUSTERS)[:, None] == Codebook(self.centres).nearest(descriptors).T
        counts = members.sum(axis=1, keepdims=True)
        return (members.astype(np.float32) @ descriptors - counts * self.centres).ravel()

    def fisher(self, descriptors: Floats) -> Floats:
        """The gradients for the mixture's means and deviations (Perronnin and others, 2010)."""
        from scipy.special import softmax

        x, means, variances = descriptors @ self.rotation, self.means, self.variances
        constant = np.log(self.priors) - (means**2 / variances + np.log(variances)).sum(axis=1) / 2
        shares = softmax(x @ (means / variances).T - x**2 @ (0.5 / variances).T + constant, axis=1)
        counts, first, second = shares.sum(axis=0)[:, None], shares.T @ x, shares.T @ x**2
        by_mean = (first - counts * means) / np.sqrt(variances)
        by_deviation = (
            (second - 2 * means * first + counts * means**2) / variances - counts
        ) / 2**0.5
        return (np.stack([by_mean, by_deviation]) / np.sqrt(self.priors)[:, None]).ravel()


def _principal_axes(centred: Floats) -> Floats:
    """By way of the Gram matrix, which is far smaller than the covariance."""
    _, mixes = np.linalg.eigh(centred @ centred.T)
    # Copied, because numpy before 2.3 multiplies a reversed view without BLAS.
    return normalised(mixes[:, ::-1][:, : max(DIMENSIONS)].T.copy() @ centred)
