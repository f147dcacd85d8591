"""A GMAM pipeline's time beside that of its bare encoder, and its memory.

    python benchmarks/subject_speed.py MODEL [--corpus ccks2019] [--documents 400]

The bare encoder reads the same windows in length-sorted batches, with tokenising left out.
"""

import argparse
import time
from collections.abc import Callable

import torch
from measuring import peak_bytes

import hf_bioevents


def seconds(job: Callable[[], object]) -> float:
    begun = time.perf_counter()
    job()
    return time.perf_counter() - begun


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("--corpus", default="ccks2019")
    options.add_argument("--documents", type=int, default=400)
    args = options.parse_args()

    ask, corpus = hf_bioevents.load(args.model, device="cpu"), hf_bioevents.load_corpus(args.corpus)
    processor, known = ask.processor, ask.processor.schema.type_ids
    # A type that never has a subject costs nothing, so it would flatter the pipeline.
    rows = [row for row in corpus["test"] if any(q["event_type"] in known for q in row["queries"])]
    rows = rows[: args.documents]
    examples = [e for row in rows for e in processor.encode(hf_bioevents.from_dict(row))]
    windows = sorted((w for e in examples for w in e.windows), key=lambda w: len(w.input_ids))
    batches = [processor.collate_windows(windows[i : i + 16]) for i in range(0, len(windows), 16)]

    @torch.inference_mode()
    def encode() -> None:
        for batch in batches:
            ask.model.encoder(batch["input_ids"], batch["attention_mask"])

    ask(rows[:8])
    texts = [row["text"] for row in rows]
    times = {
        "bare encoder": seconds(encode),
        "pipeline, each text's own types": seconds(lambda: ask(rows)),
        f"pipeline, all {len(known)} types": seconds(lambda: ask(texts)),
    }
    print("| Run | Texts a second | Time, against the bare encoder |\n|---|--:|--:|")
    for name, taken in times.items():
        print(f"| {name} | {len(rows) / taken:.1f} | {taken / times['bare encoder']:.2f} |")

    longest = max((text for split in corpus.values() for text in split["text"]), key=len)
    sections = processor.encode(hf_bioevents.Document(longest))
    taken, read = seconds(lambda: ask(longest)), sections[-1].windows[-1].words[-1][1]
    print(f"\nThe longest text, all types: {taken:.1f} s, read to {read:,} of {len(longest):,}.")
    print(f"Peak memory: {peak_bytes() / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
