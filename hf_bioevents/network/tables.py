"""The network as CSV for spreadsheets and as GraphML for Cytoscape."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import networkx
import regex

from .evidence import Evidence
from .graph import Edge, Network

EDGE_COLUMNS = "regulator target sign papers against speculating sentences score mechanisms pmids"
EVIDENCE_COLUMNS = """regulator target sign pmid stance negated speculated score mechanism
    regulator_mechanism sentence sentence_start sentence_end regulator_start regulator_end
    trigger_start trigger_end target_start target_end event"""
_FORMULA = regex.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# A spreadsheet's cell holds 32,767 characters. `evidence.csv` has every paper.
_LISTED_PAPERS = 100


def write_edges(network: Network, path: Path) -> None:
    rows = (
        [edge.regulator.label, edge.target.label, *_attributes(edge).values()]
        for edge in network.edges
    )
    _write_csv(path, EDGE_COLUMNS, rows)


def write_evidence(network: Network, path: Path) -> None:
    rows = (_evidence_row(edge, item) for edge in network.edges for item in edge.evidence)
    _write_csv(path, EVIDENCE_COLUMNS, rows)


def write_graphml(network: Network, path: Path) -> None:
    """Cytoscape takes a node's `name` and an edge's `interaction` for its own columns."""
    graph = networkx.MultiDiGraph()
    for number, edge in enumerate(network.edges):
        for node in (edge.regulator, edge.target):
            graph.add_node(node.label, name=node.label, kind=node.kind, identifier=node.identifier)
        values = {key: value for key, value in _attributes(edge).items() if value is not None}
        ends = edge.regulator.label, edge.target.label
        graph.add_edge(*ends, key=f"e{number}", interaction=edge.sign, **values)
    networkx.write_graphml(graph, path, named_key_ids=True)


def _attributes(edge: Edge) -> dict[str, object]:
    papers = list(dict.fromkeys(item.paper for item in edge.evidence if item.stance == "for"))
    if more := len(papers[_LISTED_PAPERS:]):
        papers[_LISTED_PAPERS:] = [f"and {more} more in evidence.csv"]
    return {
        "sign": edge.sign,
        "papers": edge.papers,
        "against": edge.against,
        "speculating": edge.speculating,
        "sentences": len({(item.paper, item.start) for item in edge.evidence}),
        "score": _rounded(edge.score),
        "mechanisms": " | ".join(edge.mechanisms),
        "pmids": " | ".join(papers),
    }


def _evidence_row(edge: Edge, item: Evidence) -> list[object]:
    return [
        edge.regulator.label,
        edge.target.label,
        edge.sign,
        item.paper,
        item.stance,
        str(item.negated).lower(),
        str(item.speculated).lower(),
        _rounded(item.score),
        item.mechanism,
        item.regulator_mechanism,
        item.sentence,
        item.start,
        item.start + len(item.sentence),
        *item.regulator_span,
        *item.trigger_span,
        *item.target_span,
        item.event,
    ]


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4)


def _write_csv(path: Path, columns: str, rows: Iterable[Sequence[object]]) -> None:
    """An apostrophe keeps a spreadsheet from running text that starts like a formula."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns.split())
        for row in rows:
            writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)
