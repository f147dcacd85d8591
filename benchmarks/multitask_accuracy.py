"""The six multi-task variants with AIMed as the main task, and STM on each corpus.

    python benchmarks/multitask_accuracy.py RUNS

It trains each of RUNS/VARIANT-SEED and RUNS/stm-CORPUS that is not there yet.
"""

import argparse
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from measuring import scores_of_run, spread

import hf_bioevents
from hf_bioevents.models.multitask.examples import mentions_by_sentence
from hf_bioevents.models.multitask.variants import VARIANTS
from hf_bioevents.scoring.relations import score_relations
from hf_bioevents.text.document import Relation

# Larger corpora need fewer epochs.
EPOCHS = {"bioinfer": 10, "chemprot": 6, "ddi2011": 6}
COLUMNS = [f"Test relation {name}" for name in ("precision", "recall", "F1")]
COLUMNS.insert(0, "Validation relation F1")


def every_pair_f1(name: str) -> float:
    """The score for relating every pair in a sentence. ChemProt's are a chemical and a gene."""
    gold, found = [hf_bioevents.from_dict(r) for r in hf_bioevents.load_corpus(name)["test"]], []
    for document in gold:
        pairs = [
            (a.entity, b.entity)
            for _, mentions in mentions_by_sentence(document)
            for a, b in combinations(mentions, 2)
        ]
        if name == "chemprot":
            pairs = [(a, b) for a, b in pairs if (a.type == "CHEMICAL") != (b.type == "CHEMICAL")]
        relations = (Relation(f"R{n}", "Related", a.id, b.id) for n, (a, b) in enumerate(pairs))
        found.append(replace(document, relations=tuple(relations)))
    return score_relations(gold, found, symmetric=True, typed=False)["f1"]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("runs", type=Path)
    folder = options.parse_args().runs

    def run(name: str, variant: str, *flags: str) -> dict[str, float]:
        common = ["att-mam-aimed", "--score_test", "--config", f"variant={variant}"]
        return scores_of_run(folder / name, [*common, *flags])

    runs = {
        variant: [run(f"{variant}-{seed}", variant, "--seed", seed) for seed in seeds]
        for variant in VARIANTS
        for seeds in ["123" if variant in ("stm", "att-mam") else "1"]
    }
    alone = {"aimed": runs["stm"]}
    for name, epochs in EPOCHS.items():
        others = [other for other in ("aimed", *EPOCHS) if other != name]
        flags = ["--seed", "1", "--num_train_epochs", str(epochs), "--auxiliary", *others]
        alone[name] = [run(f"stm-{name}", "stm", "--dataset", name, *flags)]

    print(f"| Variant | {' | '.join(COLUMNS)} |\n|---|--:|--:|--:|--:|")
    for variant, scores in runs.items():
        print(f"| {variant} | {' | '.join(spread([s[c] for s in scores]) for c in COLUMNS)} |")
    print("\n| Corpus | STM | Every pair related |\n|---|--:|--:|")
    for name, scores in alone.items():
        own = spread([score[COLUMNS[-1]] for score in scores])
        print(f"| {name} | {own} | {spread([every_pair_f1(name)])} |")


if __name__ == "__main__":
    main()
