"""Looking up the items that are annotated with a taxonomy's concepts, such as diseases or genes.

An item has an id, such as `OMIM:154700`, and may have a label, such as `Marfan syndrome`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from semkin.engine.forks import cached_property
from semkin.engine.storage.array_file import Section
from semkin.engine.storage.strings import StringIndex, Strings, pack_strings

if TYPE_CHECKING:
    from semkin.taxonomy.knowledge_base import KnowledgeBase


class Annotations(Mapping[str, list[str]]):
    """The concepts of each annotated item, such as a disease or a gene, in order of id.

    An item is found by its id, or by a name or symbol that no other has.
    Item `i` has `concepts[starts[i]:starts[i + 1]]`.
    """

    def __init__(self, knowledge: "KnowledgeBase") -> None:
        self._knowledge = knowledge
        arrays = Section(knowledge.arrays, "annotations")
        present = "starts" in arrays
        self.names = StringIndex(
            Section(arrays, "names") if present else pack_strings([], searchable=True)
        )
        """The items' ids."""
        self.starts = arrays["starts"] if present else np.zeros(1, np.int64)
        self.concepts = arrays["concepts"] if present else np.zeros(0, np.int32)
        self.counted = arrays.get("counted")
        """The concepts that rows of the annotation file name, if those were stored."""
        self.row_counts = arrays.get("row_counts")
        """How many rows name each of them."""

    @cached_property
    def labels(self) -> dict[str, str]:
        """The name or symbol of each item that its file gave one."""
        arrays = Section(self._knowledge.arrays, "item_labels")
        if "items/text" not in arrays:
            return {}
        items, texts = (Strings(Section(arrays, part)) for part in ("items", "texts"))
        return dict(zip(items, texts, strict=True))

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        """The items that each case-folded id or label may name."""
        items = defaultdict(list)
        for item, name in enumerate(self.names):
            # `OMIM:154700` is also written with an underscore, or without its prefix.
            others = name.replace(":", "_"), name.partition(":")[2], self.labels.get(name, "")
            for folded in {name.casefold(), *map(str.casefold, filter(None, others))}:
                items[folded].append(item)
        return items

    def candidates(self, name: object) -> list[int]:
        """The items that a text may name. An id comes before a label, and exact case first."""
        if (item := self.names.find(name)) >= 0:
            return [item]
        # A concept's id is never taken for a loose spelling of an item.
        if not isinstance(name, str) or not len(self) or name in self._knowledge.keys:
            return []
        alike = self._by_folded_name.get(" ".join(name.casefold().split()), [])
        return [item for item in alike if self.labels.get(self.names[item]) == name] or alike

    def find(self, name: object) -> int:
        """The number of the one item that a text names, or -1."""
        found = self.candidates(name)
        return found[0] if len(found) == 1 else -1

    def label(self, name: object) -> str:
        item = self.find(name)
        return self.labels.get(self.names[item], "") if item >= 0 else ""

    def __getitem__(self, name: str) -> list[str]:
        item = self.find(name)
        if item < 0:
            raise KeyError(name)
        concepts = self.concepts[self.starts[item] : self.starts[item + 1]]
        return list(map(self._knowledge.name, concepts.tolist()))

    def __contains__(self, name: object) -> bool:
        return self.find(name) >= 0

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<annotations of {len(self):,} items>"

    def __reduce__(self) -> tuple[Any, ...]:
        # It pickles as "the `annotations` of this taxonomy", without a copy of its arrays.
        return getattr, (self._knowledge, "annotations")
