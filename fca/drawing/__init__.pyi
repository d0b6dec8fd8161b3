from .diagram import neighbourhood as neighbourhood
from .drawing import Drawing as Drawing
from .drawing import draw as draw
from .drawing import export as export
from .options import Options as Options
