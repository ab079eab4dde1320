"""How much of a generated sentence an editor kept, by Greedy String-Tiling (thesis 3.1.3).

>>> result = measure("Gera estas urbo en Germanio.", "[[Gera]] estas urbo en Turingio.")
>>> result.category.value, result.tiles
('WD', (Tile(generated=0, edited=0, length=4),))
"""

from reuse_metrics.reuse import METHOD_VERSION, Category, Passage, Reuse, categorise, mark, measure
from reuse_metrics.subsequence import longest_common, unmodified_share
from reuse_metrics.tiling import Tile, tile
from reuse_metrics.tokens import shown_text, tokenize

__all__ = [
    "METHOD_VERSION",
    "Category",
    "Passage",
    "Reuse",
    "Tile",
    "categorise",
    "longest_common",
    "mark",
    "measure",
    "shown_text",
    "tile",
    "tokenize",
    "unmodified_share",
]
