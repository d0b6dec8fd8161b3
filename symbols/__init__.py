"""Images and learning, built on the `fca` engine."""

import lazy_loader

# The names in __init__.pyi load on first use, because scikit-learn is slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
