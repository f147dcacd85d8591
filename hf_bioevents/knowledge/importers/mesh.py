"""The descriptor XML of Medical Subject Headings."""

from typing import NamedTuple

from ...formats.records import Source
from ...formats.strict import File
from ...formats.xml_records import Element, read_xml, text_of
from ...text.errors import InputError
from .draft import IS_A, Draft
from .semantic_types import DRUG, mesh_types

_ACTIONS = "PharmacologicalActionList/PharmacologicalAction/DescriptorReferredTo/DescriptorUI"


class _Descriptor(NamedTuple):
    id: str
    name: str
    terms: list[str]
    scope_note: str
    tree_numbers: list[str]
    actions: list[str]


def import_mesh(file: File, draft: Draft) -> None:
    by_tree_number: dict[str, str] = {}
    with file.path.open("rb") as stream:
        source = Source(file.name, file.base_name, stream)
        for record in read_xml(source, ["DescriptorRecord"], _descriptor):
            if isinstance(record, InputError):
                raise record
            types = mesh_types(record.tree_numbers) + [DRUG] * bool(record.actions)
            draft.add(record.id, record.name, record.terms, types, record.scope_note)
            by_tree_number |= dict.fromkeys(record.tree_numbers, record.id)
            for action in record.actions:
                draft.relate(record.id, "has_pharmacological_action", f"MESH:{action}")
    for tree_number, id_ in by_tree_number.items():
        if parent := by_tree_number.get(tree_number.rpartition(".")[0]):
            draft.relate(id_, IS_A, parent)
    draft.sources["MeSH"] = None


def _descriptor(record: Element) -> _Descriptor:
    def texts(path: str) -> list[str]:
        return [text for element in record.iterfind(path) if (text := text_of(element))]

    ids, names = texts("DescriptorUI"), texts("DescriptorName/String")
    if not (ids and names):
        raise InputError("the descriptor has no id or no name; fetch the file again.")
    return _Descriptor(
        f"MESH:{ids[0]}",
        names[0],
        texts("ConceptList/Concept/TermList/Term/String"),
        " ".join(texts("ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote")),
        texts("TreeNumberList/TreeNumber"),
        texts(_ACTIONS),
    )
