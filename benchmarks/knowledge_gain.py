"""What the knowledge base adds to KECI on ADE, over all mentions and over those unseen in training.

    python benchmarks/knowledge_gain.py RUNS [--folds 0 1 2]

It trains each of RUNS/knowledge-K and RUNS/context-K that is not there yet. A mention is unseen if
no entity of the training fold has its words, and linked if the linker has a candidate for just its
span. Each score keeps the gold and the predicted items of that kind.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from measuring import scores_of_run

import hf_bioevents
from hf_bioevents import Document, from_dict
from hf_bioevents.scoring.relations import score_relations
from hf_bioevents.text.document import Entity
from hf_bioevents.text.segmentation import split_words

MODELS = {"knowledge": [], "context": ["--config", "use_knowledge=false"]}
Test = Callable[[Document, Entity], bool]


def restricted(gold: Sequence[Document], found: Sequence[Document], test: Test) -> dict[str, Any]:
    """The scores of the entities that pass, and of the relations with such an end."""

    def entities(document: Document) -> Document:
        kept = tuple(entity for entity in document.entities if test(document, entity))
        return replace(document, entities=kept, relations=())

    def relations(document: Document) -> Document:
        ids = {entity.id for entity in entities(document).entities}
        kept = tuple(r for r in document.relations if {r.head, r.tail} & ids)
        return replace(document, relations=kept)

    return {
        keep.__name__: score_relations(map(keep, gold), map(keep, found))[keep.__name__]
        for keep in (entities, relations)
    }


def boundary_errors(gold: Sequence[Document], found: Sequence[Document]) -> float:
    """The share of missed entities that a predicted one of their type overlaps."""
    near = []
    for truth, guess in zip(gold, found, strict=True):
        for e in truth.entities:
            spans = [(g.start, g.end) for g in guess.entities if g.type == e.type]
            if (e.start, e.end) not in spans:
                near.append(any(start < e.end and e.start < end for start, end in spans))
    return fmean(near)


def measure(runs: Path, fold: int) -> dict[str, dict[str, float]]:
    """Each row of the table, for each model."""
    corpus, pipes = hf_bioevents.load_corpus(f"ade-{fold}"), {}
    for name, flags in MODELS.items():
        arguments = ["keci-ade", "--dataset", f"ade-{fold}", "--score_test", *flags]
        scores_of_run(runs / f"{name}-{fold}", arguments)
        pipes[name] = hf_bioevents.load(runs / f"{name}-{fold}")
    gold = [from_dict(row) for row in corpus["test"]]
    seen = {entity["text"].lower() for row in corpus["train"] for entity in row["entities"]}
    linker = pipes["knowledge"].processor.background.linker

    def linked(document: Document, entity: Entity) -> bool:
        words = split_words(document.text, entity.start, entity.end)
        found = linker.link(document.text, words, len(words), linker.abbreviations(document.text))
        return (0, len(words) - 1) in found

    tests: dict[str, Test] = {
        "all": lambda d, e: True,
        "seen": lambda d, e: e.text.lower() in seen,
        "unseen": lambda d, e: e.text.lower() not in seen,
        "unseen and linked": lambda d, e: e.text.lower() not in seen and linked(d, e),
        "unseen and not linked": lambda d, e: e.text.lower() not in seen and not linked(d, e),
    }
    rows: dict[str, dict[str, float]] = defaultdict(dict)
    mentions = sum(len(document.entities) for document in gold)
    for name, pipe in pipes.items():
        found = list(pipe.annotate(document.as_input(False) for document in gold))
        for kind, test in tests.items():
            scores = restricted(gold, found, test)
            rows[f"{kind}: share of gold entities"][name] = scores["entities"]["gold"] / mentions
            for part, values in scores.items():
                rows[f"{kind}: macro F1 of {part}"][name] = values["macro_f1"]
        rows["missed entities with only a wrong boundary"][name] = boundary_errors(gold, found)
        entities = [(d, e) for d in found for e in d.entities if linked(d, e)]
        rows["linked entities that carry a concept"][name] = fmean(
            bool(e.links) for _, e in entities
        )
        given = list(pipe.annotate(gold))
        rows["relation F1 with gold entities"][name] = score_relations(gold, given)["f1"]
    return rows


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("runs", type=Path)
    options.add_argument("--folds", type=int, nargs="+", default=[0, 1, 2])
    args = options.parse_args()
    folds = [measure(args.runs, fold) for fold in args.folds]
    print("| Mean, and each fold | With knowledge | Context only |\n|---|--:|--:|")
    for row in folds[0]:
        columns = [[100 * fold[row][name] for fold in folds] for name in MODELS]
        cells = (f"{fmean(c):.1f} ({', '.join(f'{value:.1f}' for value in c)})" for c in columns)
        print(f"| {row} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
