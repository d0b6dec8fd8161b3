"""Line diagrams: `Diagram` says what to show, `Drawing` where, and a writer saves it.

>>> import fca
>>> from fca.drawing import draw, neighbourhood
>>> context = fca.Context([[1, 1, 0], [1, 0, 1], [0, 1, 1]], "123", "abc")
>>> draw(context.lattice(), layout="additive")
<Drawing of 8 concepts>

Any concepts of one context can be drawn without building their lattice. Here is a path from the
top, with the other choices at its first step, a note, and a picture for an object:

>>> import numpy as np
>>> path = [context.concept_of_attributes(names) for names in ([], ["a"], ["a", "b"])]
>>> draw(
...     path + neighbourhood(context, path[0]),
...     highlight=path,
...     notes={path[-1]: "0.93"},
...     object_pictures={"1": np.eye(16)},
... )
<Drawing of 5 concepts>
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
