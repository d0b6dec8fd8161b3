from .codebook import Codebook as Codebook
from .folders import find_images as find_images
from .folders import labelled_images as labelled_images
from .images import load as load
from .recognition.classifier import GaloisLatticeClassifier as GaloisLatticeClassifier
from .recognition.evaluation import evaluate as evaluate
from .recognition.model import Recognition as Recognition
