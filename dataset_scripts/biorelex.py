"""BioRelEx: binding between proteins and other molecules."""

from itertools import product
from typing import Any, ClassVar

from hf_bioevents.corpora.builder import About, CorpusBuilder, Splits
from hf_bioevents.corpora.json_lists import read_json_list
from hf_bioevents.corpora.source import Source

HOME = "https://github.com/YerevaNN/BioRelEx"
FILES = {"train": "1.0alpha7.train.json", "validation": "1.0alpha7.dev.json"}
LABELS = {1: "", 0: "_speculated", -1: "_negated"}
DATABASES = {
    "uniprot": "UniProt",
    "interpro": "InterPro",
    "pfam": "Pfam",
    "pubchem:compound": "PubChem",
    "NCBI gene": "NCBIGene",
    "DrugBank": "DRUGBANK",
}

Row = dict[str, Any]


class Biorelex(CorpusBuilder):
    about = About(
        title="BioRelEx 1.0: Biological Relation Extraction",
        description="Sentences from biomedical papers, with molecules, their coreference and the "
        "binding between them.",
        makers="Khachatrian et al. (2019)",
        homepage=HOME,
        remarks=(
            "The original annotates clusters of mentions. Here each mention is an entity, a "
            "cluster is an equivalence, and an interaction is a relation between the closest "
            "mentions of its two clusters, from the earlier to the later. A molecule that binds "
            "itself and is named once has a relation from that mention to itself.",
            "The original's labels 1, 0 and -1 are the types `bind`, `bind_speculated` and "
            f"`bind_negated`. Groundings in {', '.join(DATABASES.values())} are links. Other "
            "groundings, the papers' ids and the flags for mutants, states and implicit "
            "interactions are left out.",
        ),
    )
    urls = tuple(f"{HOME}/releases/download/1.0alpha7/{name}" for name in FILES.values())
    sizes: ClassVar = {"train": 1405, "validation": 201}

    def read_splits(self, source: Source) -> Splits:
        return {split: read_json_list(source, name, _sentence) for split, name in FILES.items()}


def _sentence(record: Row) -> Row:
    clusters = [_mentions(cluster) for cluster in record["entities"]]
    entities = sorted((mention for cluster in clusters for mention in cluster), key=_span)
    for number, entity in enumerate(entities, 1):
        entity["id"] = f"T{number}"
    relations = []
    for number, interaction in enumerate(record["interactions"], 1):
        head, tail = _closest(*(clusters[index] for index in interaction["participants"]))
        type_ = interaction["type"] + LABELS[interaction["label"]]
        relations.append({"id": f"R{number}", "type": type_, "head": head, "tail": tail})
    return {
        "id": record["id"],
        "text": record["text"],
        "entities": entities,
        "relations": relations,
        "equivalences": [
            {"refs": [mention["id"] for mention in cluster]} for cluster in clusters if cluster[1:]
        ],
    }


def _mentions(cluster: Row) -> list[Row]:
    grounding = cluster.get("grounding") or {}
    database = DATABASES.get(grounding.get("source", ""))
    identifier = (grounding.get("link") or "").strip().rstrip("/").rpartition("/")[2]
    links = [{"database": database, "identifier": identifier}] if database and identifier else []
    spans = sorted(span for name in cluster["names"].values() for span in name["mentions"])
    return [{"type": cluster["label"], "start": s, "end": e, "links": links} for s, e in spans]


def _closest(one: list[Row], other: list[Row]) -> tuple[str, str]:
    """Ids in the order of the text. A mention pairs with itself only if there is no other."""
    pairs = (sorted(pair, key=_span) for pair in product(one, other))
    head, tail = min(pairs, key=lambda p: (p[0] is p[1], p[1]["start"] - p[0]["end"]))
    return head["id"], tail["id"]


def _span(mention: Row) -> tuple[int, int]:
    return mention["start"], mention["end"]
