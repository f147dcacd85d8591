"""ChemProt: how chemicals act on proteins."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, ClassVar

from hf_bioevents.corpora.builder import About, CorpusBuilder, Splits
from hf_bioevents.corpora.source import Source
from hf_bioevents.formats.strict import File
from hf_bioevents.text.dict_form import from_dict
from hf_bioevents.text.document import Document
from hf_bioevents.text.errors import InputError

HOME = "https://biocreative.bioinformatics.udel.edu"
PARTS = {"train": "training", "validation": "development", "test": "test"}


class Chemprot(CorpusBuilder):
    about = About(
        title="ChemProt",
        description="PubMed abstracts with chemicals, genes and proteins, and five kinds of "
        "relation from a chemical to a protein.",
        makers="Krallinger et al. (2017)",
        licence="public domain, according to BigBio",
        licence_id="other",
        homepage=HOME,
        remarks=(
            "The relations are the five classes that the shared task scored: CPR:3 (up-regulator), "
            "CPR:4 (down-regulator), CPR:5 (agonist), CPR:6 (antagonist) and CPR:9 (substrate). "
            "The other classes of the original's `relations.tsv` are left out.",
        ),
    )
    urls = (f"{HOME}/media/store/files/2017/ChemProt_Corpus.zip",)
    sizes: ClassVar = {"train": 1020, "validation": 612, "test": 800}
    inner_archives = "chemprot_*.zip"

    def read_splits(self, source: Source) -> Splits:
        return {split: _abstracts(source, part) for split, part in PARTS.items()}


def _abstracts(source: Source, part: str) -> Iterator[Document]:
    paths = (source.file(f"chemprot_{part}_{k}*.tsv") for k in ("abstracts", "entities", "gold"))
    abstracts, mentions, gold = (File(path.name, path) for path in paths)
    entities: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for line, (pmid, id_, type_, start, end, text) in mentions.columns(6):
        if not (start.isdecimal() and end.isdecimal()):
            raise mentions.fault(line, "an offset is no number; fetch the file again.")
        span = {"start": int(start), "end": int(end), "text": text}
        entities[pmid].append({"id": id_, "type": type_, **span})
    relations: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for _, (pmid, type_, head, tail) in gold.columns(4):
        ends = {"head": head.removeprefix("Arg1:"), "tail": tail.removeprefix("Arg2:")}
        relations[pmid].append({"id": f"R{len(relations[pmid]) + 1}", "type": type_, **ends})
    for line, (pmid, title, abstract) in abstracts.columns(3):
        annotations = {"entities": entities[pmid], "relations": relations[pmid]}
        try:
            yield from_dict({"id": pmid, "text": f"{title}\n{abstract}", **annotations})
        except InputError as error:
            raise abstracts.fault(line, error) from None
