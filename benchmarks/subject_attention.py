"""GMAM's four attention settings on `mlee-subjects`, with three seeds each.

    python benchmarks/subject_attention.py RUNS [--seeds 1 2 3]

It trains each of RUNS/ATTENTION-SEED that is not there yet.
"""

import argparse
from pathlib import Path
from typing import Any

from measuring import scores_of_run, spread

from hf_bioevents.layers.mixing import StateCache
from hf_bioevents.models.gmam.configuration import ATTENTIONS
from hf_bioevents.training.tasks import TASKS, SubjectTask

COLUMNS = [
    f"{split} subject F1{triggers}"
    for triggers in ("", ", given triggers")
    for split in ("Validation", "Test")
]


class SharingTask(SubjectTask):
    """All runs have the same frozen encoder, so it reads the corpus once for all of them."""

    cache = StateCache(2 * 10**9)

    def build(self, *args: Any, **settings: Any) -> Any:
        model = super().build(*args, **settings)
        model.state_cache = self.cache
        return model


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("runs", type=Path)
    options.add_argument("--seeds", nargs="+", default=["1", "2", "3"])
    args = options.parse_args()
    TASKS["gmam"], lines = SharingTask, []
    for attention in ATTENTIONS:
        flags = ["gmam-mlee", "--score_test", "--config", f"attention={attention}"]
        runs = [
            scores_of_run(args.runs / f"{attention}-{seed}", [*flags, "--seed", seed])
            for seed in args.seeds
        ]
        lines.append([attention, *(spread([run[name] for run in runs]) for name in COLUMNS)])
    for cells in [["Attention", *COLUMNS], ["---"] * (1 + len(COLUMNS)), *lines]:
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
