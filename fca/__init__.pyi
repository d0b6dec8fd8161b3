from .concept import Concept as Concept
from .concepts import Concepts as Concepts
from .context import Context as Context
from .errors import FcaError as FcaError
from .errors import InputError as InputError
from .errors import LimitError as LimitError
from .lattice import Lattice as Lattice
