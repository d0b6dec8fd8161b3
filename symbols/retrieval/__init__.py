"""Pattern spotting: finding every occurrence of a small motif in a collection of pages."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
