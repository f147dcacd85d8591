"""Counts of gold and predicted items, and the scores that follow from them."""

import random
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import fmean
from typing import Any

# Something to count: its type, and all else that must be equal.
Item = tuple[str, Hashable]


@dataclass(frozen=True, slots=True)
class Counts:
    """The two matched counts differ where one item matches several on the other side."""

    gold: int = 0
    matched_gold: int = 0
    predicted: int = 0
    matched_predicted: int = 0

    @property
    def precision(self) -> float:
        return self.matched_predicted / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.matched_gold / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0

    def scores(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in ("precision", "recall", "f1", *self.__slots__)
        }


def total(parts: Iterable[Counts]) -> Counts:
    rows = ((p.gold, p.matched_gold, p.predicted, p.matched_predicted) for p in parts)
    return Counts(*map(sum, zip(*rows, strict=True)))


def count_by_type(by_type: dict[str, list[Counts]], gold: Set[Item], predicted: Set[Item]) -> None:
    for item in gold | predicted:
        is_gold, is_predicted = int(item in gold), int(item in predicted)
        matched = is_gold & is_predicted
        by_type[item[0]].append(Counts(is_gold, matched, is_predicted, matched))


def summarize(by_type: Mapping[str, list[Counts]]) -> dict[str, Any]:
    totals = {name: total(by_type[name]) for name in sorted(by_type)}
    return total(totals.values()).scores() | {
        "macro_f1": fmean(counts.f1 for counts in totals.values()) if totals else 0.0,
        "by_type": {name: counts.scores() for name, counts in totals.items()},
    }


def bootstrap_f1(documents: Sequence[Counts], samples: int, seed: int = 0) -> dict[str, Any]:
    """The 95% percentile interval of F1, from drawing whole documents with replacement."""
    generator = random.Random(seed)
    scores = sorted(
        total(generator.choices(documents, k=len(documents))).f1 for _ in range(samples)
    )
    tail = int(0.025 * samples)
    return {"low": scores[tail], "high": scores[-1 - tail], "samples": samples, "seed": seed}
