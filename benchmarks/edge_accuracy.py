"""Precision and recall of a model's signed edges, against edges flattened from gold events.

    python benchmarks/edge_accuracy.py GOLD RESULTS

An item is one paper's support for one edge. It is right when the gold events of that paper support
an edge with the same regulator, target and sign.
"""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from hf_bioevents.cli.main import run_for_user
from hf_bioevents.formats.annotated import read_annotated
from hf_bioevents.network.graph import build_network
from hf_bioevents.scoring.counts import Counts
from hf_bioevents.scoring.pairing import pair_documents
from hf_bioevents.text.document import Document

# A paper's number, the regulator, the target and the sign.
Item = tuple[str, str, str, str]


def supported_edges(pairs: Iterable[tuple[Document, Document]]) -> dict[str, dict[Item, float]]:
    """Each side's items with their best scores. One network holds both, so names merge alike."""
    sides: dict[str, dict[Item, float]] = {"gold": {}, "predicted": {}}
    documents = (
        replace(document, id=f"{side} {number}")
        for number, pair in enumerate(pairs)
        for side, document in zip(sides, pair, strict=True)
    )
    for edge in build_network(documents).edges:
        for evidence in edge.evidence:
            if evidence.stance == "for":
                side, number = evidence.paper.split()
                item = number, edge.regulator.label, edge.target.label, edge.sign
                score = 1.0 if evidence.score is None else evidence.score
                sides[side][item] = max(score, sides[side].get(item, 0.0))
    return sides


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", type=Path, help="a standoff folder, or JSONL")
    parser.add_argument("results", type=Path, help="JSONL from `bioevents extract`")
    parser.add_argument("--thresholds", type=float, nargs="+", default=[0.0, 0.7, 0.9])
    options = parser.parse_args()
    pairs = pair_documents(read_annotated(options.gold), read_annotated(options.results))
    sides = supported_edges(pairs)
    print("| Edges | Minimum score | Gold | Predicted | Right | Precision | Recall | F1 |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name, omitted in (("all", ""), ("positive or negative", "unknown")):
        gold = {item for item in sides["gold"] if item[3] != omitted}
        for threshold in options.thresholds:
            found = {i for i, s in sides["predicted"].items() if s >= threshold and i[3] != omitted}
            right = len(gold & found)
            counts = Counts(len(gold), right, len(found), right)
            scores = (f"{100 * x:.1f}" for x in (counts.precision, counts.recall, counts.f1))
            cells = name, f"{threshold:g}", len(gold), len(found), right, *scores
            print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    run_for_user(main)
