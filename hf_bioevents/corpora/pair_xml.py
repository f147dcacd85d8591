"""The XML of documents, sentences, entities and pairs that AIMed, BioInfer and DDI 2011 share."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from ..formats import records
from ..formats.xml_records import Element, read_xml
from ..text.dict_form import from_dict
from ..text.document import Document
from ..text.errors import InputError
from .builder import CorpusBuilder, Splits
from .source import Source

# A blank line always ends a sentence, so no pair arises that the corpus lacks.
_BETWEEN_SENTENCES = "\n\n"
REMARK = (
    "A document is its sentences with a blank line between them. Only interactions are listed, "
    "from the earlier entity to the later; every other pair in a sentence is a negative."
)


class ProteinPairBuilder(CorpusBuilder):
    """One of the protein interaction corpora in the unified form of Pyysalo et al. (2008)."""

    FOLDER: ClassVar = "https://github.com/metalrt/ppi-dataset/raw/master/csv_output"

    def read_splits(self, source: Source) -> Splits:
        files = (source.file(url.rpartition("/")[2]) for url in self.urls)
        return {
            split: read_pair_xml(file, "protein", "PPI")
            for split, file in zip(self.sizes, files, strict=True)
        }


def read_pair_xml(
    path: Path, entity_type: str, type_: str, answers: Collection[tuple[str, str]] = ()
) -> Iterator[Document]:
    """`answers` are the entity ids of the interacting pairs, where the file leaves that open.

    All entities get one type. BioInfer's own would give answers away: no entity of the type
    "Gene/protein/RNA" takes part in an interaction.
    """
    convert = partial(_document, entity_type, type_, answers)
    with path.open("rb") as stream:
        source = records.Source(path.name, path.stem, stream)
        for found in read_xml(source, ["document"], convert):
            if isinstance(found, InputError):
                raise found
            yield found


def _document(
    entity_type: str, type_: str, answers: Collection[tuple[str, str]], element: Element
) -> Document:
    text, pairs = "", []
    entities: dict[str, dict[str, Any]] = {}
    try:
        for sentence in element.iter("sentence"):
            text += _BETWEEN_SENTENCES * bool(text)
            own = re.sub(r"\s", " ", sentence.attrib["text"])
            for entity in sentence.iter("entity"):
                found = {"type": entity_type, **_place(entity, own, len(text))}
                entities[entity.attrib["id"]] = found | {"id": f"T{len(entities) + 1}"}
            for pair in sentence.iter("interaction", "pair"):
                ends = pair.attrib["e1"], pair.attrib["e2"]
                if pair.get("interaction", "true") == "true" or ends in answers:
                    pairs.append(sorted((entities[end] for end in ends), key=_span))
            text += own
    except (KeyError, ValueError) as error:
        raise InputError(f"this is not the corpus's layout ({error!r}); fetch it again.") from None
    relations = [
        {"id": f"R{number}", "type": type_, "head": head["id"], "tail": tail["id"]}
        for number, (head, tail) in enumerate(pairs, 1)
    ]
    id_ = element.get("origId") or element.get("id")
    return from_dict(
        {"id": id_, "text": text, "entities": [*entities.values()], "relations": relations}
    )


def _place(element: Element, sentence: str, shift: int) -> dict[str, Any]:
    pieces = [piece.split("-") for piece in element.attrib["charOffset"].split(",")]
    spans, name = sorted((int(start), int(end)) for start, end in pieces), element.attrib["text"]
    start, end = spans[0][0], max(end for _, end in spans)
    # Some of DDI 2011's offsets take in a character too many.
    if len(spans) == 1 and sentence[start : start + len(name)].lower() == name.lower():
        end = start + len(name)
    fragments = [{"start": shift + a, "end": shift + b} for a, b in spans if len(spans) > 1]
    return {"start": shift + start, "end": shift + end, "fragments": fragments}


def _span(entity: dict[str, Any]) -> tuple[int, int]:
    return entity["start"], entity["end"]
