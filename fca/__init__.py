"""Formal concept analysis: contexts, their concept lattices, and walks through them."""

import lazy_loader

# The names in __init__.pyi load on first use, which keeps `fca --help` instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
