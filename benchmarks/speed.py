"""Raw text to finished events, beside a bare BERT-base forward pass over the same sentences.

    python benchmarks/speed.py [--corpus mlee] [--split test] [--device cuda]

Every published neural system runs at least a BERT-base encoder, so that is the baseline: fp32, in
length-sorted batches, with its tokenising left out of the time. Each row has a process of its own,
for its peak memory and for its time from the start of the process to the first result.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

from measuring import peak_bytes

BASELINE = "google-bert/bert-base-cased"
FIRST = "VEGF induces angiogenesis."
ROWS = {
    "baseline": "BERT-base encoder, fp32",
    "encoder torch": "our encoder alone, torch",
    "encoder onnx": "our encoder alone, ONNX int8, on one core",
    "events torch": "text to events, torch",
    "events onnx": "text to events, ONNX int8",
}
Job = Callable[[], object]


def sorted_batches(tokenizer: Any, sentences: Sequence[str], device: str) -> list[Any]:
    ordered = sorted(sentences, key=lambda sentence: len(tokenizer.tokenize(sentence)))
    size = 32 if device == "cpu" else 256
    return [
        tokenizer(ordered[start : start + size], padding=True, return_tensors="pt").to(device)
        for start in range(0, len(ordered), size)
    ]


def loader(row: str, args: argparse.Namespace) -> Callable[[Sequence[str], Sequence[str]], Job]:
    """Load a row's model. The result takes texts and their sentences, and gives the job to time."""
    if row == "baseline":
        from transformers import AutoModel, AutoTokenizer

        bert = AutoModel.from_pretrained(BASELINE).to(args.device)
        tokenizer = AutoTokenizer.from_pretrained(BASELINE)

        def encode(batch: Any) -> Any:
            return bert(**batch)[0]
    else:
        import hf_bioevents
        from hf_bioevents.models.modeling import DocumentModel
        from hf_bioevents.pipelines.backends import choose_backend

        kind, backend = row.split()
        if kind == "events":
            extract = hf_bioevents.load(args.model, device=args.device, backend=backend)
            return lambda texts, _: lambda: extract(list(texts))
        model = hf_bioevents.load(args.model, device=args.device).model
        model.embed = lambda batch: DocumentModel.embed(model, batch)  # No shapes and no hints.
        tokenizer, encode = model.get_processor().tokenizer, choose_backend(backend, model)[1]

    def prepare(_: Sequence[str], sentences: Sequence[str]) -> Job:
        batches = sorted_batches(tokenizer, sentences, args.device)
        return lambda: [encode(batch).sum().item() for batch in batches]

    return prepare


def measure(row: str, args: argparse.Namespace) -> dict[str, float]:
    """Each round loads the model afresh, so that no cache remembers the texts."""
    import torch

    started, texts, sentences = json.load(sys.stdin)
    first, times = 0.0, []
    for _ in range(1 if row == "baseline" else args.rounds):
        prepare = loader(row, args)
        with torch.inference_mode():
            prepare([FIRST], [FIRST])()
            first = first or time.time() - started
            job, begun = prepare(texts, sentences), time.perf_counter()
            job()
        times.append(time.perf_counter() - begun)
        if len(times) == 1:
            peak = peak_bytes()
        del prepare, job
    return {"seconds": median(times), "first": first, "peak": peak}


def read_texts(args: argparse.Namespace) -> list[list[str]]:
    from hf_bioevents import load, load_corpus
    from hf_bioevents.text.segmentation import split_sentences

    if args.device == "cpu":
        load(args.model, backend="onnx")  # The export happens once, and is not timed.
    texts = list(load_corpus(args.corpus)[args.split]["text"])
    return [texts, [text[start:end] for text in texts for start, end in split_sentences(text)]]


def in_process(row: str, given: object = None) -> Any:
    command = [sys.executable, __file__, *sys.argv[1:], "--row", row]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--model")
    options.add_argument("--corpus", default="mlee")
    options.add_argument("--split", default="test")
    options.add_argument("--device", default="cpu")
    options.add_argument("--rounds", type=int, default=3)
    options.add_argument("--row", help=argparse.SUPPRESS)
    args = options.parse_args()
    if args.row:
        print(json.dumps(read_texts(args) if args.row == "texts" else measure(args.row, args)))
        return
    texts, sentences = in_process("texts")
    print(f"{len(texts)} documents, {len(sentences)} sentences\n")
    print("| Run | Sentences a second | Times the baseline | Peak memory | First result |")
    print("|---|--:|--:|--:|--:|")
    results = {}
    for row, name in ROWS.items():
        if args.device == "cpu" or "onnx" not in row:
            found = results[row] = in_process(row, [time.time(), texts, sentences])
            speed = len(sentences) / found["seconds"]
            times = results["baseline"]["seconds"] / found["seconds"]
            costs = f"{found['peak'] / 1e6:,.0f} MB | {found['first']:.1f} s"
            print(f"| {name} | {speed:.0f} | {times:.1f} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
