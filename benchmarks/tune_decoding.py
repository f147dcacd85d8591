"""Choose a CPJE model's decoding settings on validation, and show where its F1 is lost.

python benchmarks/tune_decoding.py MODEL [--corpus mlee] [--temperatures 1 1.5]
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import hf_bioevents
from hf_bioevents import Document, from_dict
from hf_bioevents.scoring.events import match_events, score_events

THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.5)
BANDS = ((0.9, 1.01), (0.7, 0.9), (0.5, 0.7), (0.0, 0.5))


def precision_by_score(gold: Sequence[Document], predicted: Sequence[Document]) -> str:
    outcomes = []
    for truth, guess in zip(gold, predicted, strict=True):
        matches = match_events(truth, guess)
        outcomes += [
            (event.score or 0, event.id in matches.matched_predicted)
            for event in guess.events
            if event.id in matches.predicted
        ]
    parts = []
    for low, high in BANDS:
        if band := [right for score, right in outcomes if low <= score < high]:
            parts.append(f"from {low}: {sum(band) / len(band):.1%} of {len(band)}")
    return ", ".join(parts)


def losses(gold: Sequence[Document], predicted: Sequence[Document]) -> str:
    """Each missed gold event is put down to the first step that fails it."""
    causes = dict.fromkeys(("trigger", "entity", "inner event", "edges or assembly"), 0)
    for truth, guess in zip(gold, predicted, strict=True):
        matched = match_events(truth, guess).matched_gold
        bare = (
            replace(d, events=tuple(replace(e, arguments=()) for e in d.events))
            for d in (truth, guess)
        )
        triggered = match_events(*bare).matched_gold
        spans = {(e.type, e.start, e.end) for e in guess.entities}
        lost = {e.id for e in truth.entities if (e.type, e.start, e.end) not in spans}
        missed = {event.id for event in truth.events} - set(matched)
        for event in truth.events:
            refs = {argument.ref for argument in event.arguments}
            if event.id in missed:
                failed = (event.id not in triggered, bool(refs & lost), bool(refs & missed), True)
                causes[list(causes)[failed.index(True)]] += 1
    return ", ".join(f"{cause} {count}" for cause, count in causes.items())


def sweep(extract: Any, gold: Sequence[Document], given: bool, thresholds: Sequence[float]) -> None:
    graphs = list(extract.predict_examples(document.as_input(given) for document in gold))
    runs = {t: [extract.processor.decode(*g, threshold=t) for g in graphs] for t in thresholds}
    scores = {threshold: score_events(gold, run) for threshold, run in runs.items()}
    best = max(scores, key=lambda threshold: scores[threshold]["f1"])
    parts = ("triggers", "arguments", "entities", "modifiers", "nested", "flat")
    print("  given entities" if given else "  raw text")
    print("    F1 by threshold:", ", ".join(f"{t}: {s['f1']:.1%}" for t, s in scores.items()))
    print(f"    F1 at {best}:", ", ".join(f"{p} {scores[best][p]['f1']:.1%}" for p in parts))
    print("    right, by score:", precision_by_score(gold, runs[best]))
    print("    missed events:", losses(gold, runs[best]))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("--corpus", default="mlee")
    options.add_argument("--backend", default="torch")
    options.add_argument("--temperatures", nargs="+", type=float)
    options.add_argument("--thresholds", nargs="+", type=float, default=THRESHOLDS)
    args = options.parse_args()
    extract = hf_bioevents.load(args.model, backend=args.backend)
    gold = [from_dict(row) for row in hf_bioevents.load_corpus(args.corpus)["validation"]]
    for temperature in args.temperatures or [extract.model.config.temperature]:
        extract.model.config.temperature = temperature
        print(f"temperature {temperature}")
        for given in (True, False):
            sweep(extract, gold, given, args.thresholds)


if __name__ == "__main__":
    main()
