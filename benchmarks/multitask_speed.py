"""Pairs a second for each multi-task model, and the memory for a sentence with 100 entities.

python benchmarks/multitask_speed.py MODEL... [--corpus aimed]
"""

import argparse
import time
from typing import Any

from measuring import peak_bytes

import hf_bioevents


def crowded(count: int) -> dict[str, Any]:
    text, entities = "We found that", []
    for number in range(count):
        name = f"ABC{number}"
        entities.append(
            {"type": "protein", "start": len(text) + 1, "end": len(text) + 1 + len(name)}
        )
        text += f" {name} {'binds to' if number % 2 else 'and'}"
    return {"text": text + " others.", "entities": entities}


def timed(classify: Any, rows: list[dict[str, Any]]) -> tuple[int, float]:
    """The number of pairs, and the seconds from the documents to their relations."""
    pairs = sum(len(classify.processor.encode(hf_bioevents.from_dict(row))) for row in rows)
    begun = time.perf_counter()
    classify(rows)
    return pairs, time.perf_counter() - begun


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("models", nargs="+")
    options.add_argument("--corpus", default="aimed")
    args = options.parse_args()
    rows = list(hf_bioevents.load_corpus(args.corpus)["test"])

    print("| Variant | Encoders run, of all | Pairs a second |\n|---|--:|--:|")
    for name in args.models:
        classify, ran = hf_bioevents.load(name, device="cpu"), set()
        for lstm in classify.model.lstms.values():
            lstm.register_forward_hook(lambda module, *_, ran=ran: ran.add(module))
        classify(rows[:4])
        pairs, seconds = timed(classify, rows)
        encoders = f"{len(ran)} of {len(classify.model.lstms)}"
        print(f"| {classify.model.config.variant} | {encoders} | {pairs / seconds:,.0f} |")
    pairs, seconds = timed(classify, [crowded(100)])
    print(f"\nThe last model on 100 entities in a sentence: {pairs:,} pairs in {seconds:.1f} s.")
    print(f"Peak memory: {peak_bytes() / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
