"""The public objects for a taxonomy: `Taxonomy`, its `words` and `concepts`, and its constructors.

They check arguments and shape results, and leave the work to the packages below.
"""

from semkin.api.constructors import from_edges, load, wordnet
from semkin.api.taxonomy import Names, Taxonomy

__all__ = ["Names", "Taxonomy", "from_edges", "load", "wordnet"]
