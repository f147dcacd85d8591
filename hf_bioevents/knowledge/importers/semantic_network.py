"""The UMLS Semantic Network: types in SRDEF, and all their inherited relations in SRSTRE1."""

from collections.abc import Mapping

from ...formats.strict import File
from ..store import SemanticType, Triple
from .draft import IS_A, Draft

FILES = ("SRDEF", "SRSTRE1")


def import_semantic_network(files: Mapping[str, File], draft: Draft) -> None:
    """A type's id is its name, which is how the other importers assign it."""
    names = {}
    for _, (kind, id_, name, _, definition, *_) in files["SRDEF"].records(10):
        names[id_] = IS_A if name == "isa" else name
        if kind == "STY":
            draft.types[name] = SemanticType(name, definition or None)
    if file := files.get("SRSTRE1"):
        for line, ids in file.records(3):
            if unknown := set(ids) - names.keys():
                problem = f"SRDEF does not define {min(unknown)}; take both from one release."
                raise file.fault(line, problem)
            triple = Triple(*(names[id_] for id_ in ids))
            # The other rows arrange the relations themselves in a tree.
            if triple.head in draft.types and triple.tail in draft.types:
                draft.type_relations[triple] = None
    draft.sources["UMLS Semantic Network"] = None
