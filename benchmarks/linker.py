"""How long the linker takes to load, and its share of a KECI model's inference time.

python benchmarks/linker.py KNOWLEDGE [--model MODEL] [--corpus ade]
"""

import argparse
import time

from measuring import peak_bytes

import hf_bioevents
from hf_bioevents.knowledge.linker import Linker
from hf_bioevents.knowledge.store import read_knowledge


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("knowledge")
    options.add_argument("--model")
    options.add_argument("--corpus", default="ade")
    args = options.parse_args()

    before, begun = peak_bytes() / 1e6, time.perf_counter()
    concepts = read_knowledge(args.knowledge).concepts
    linker = Linker(concepts)
    seconds, after = time.perf_counter() - begun, peak_bytes() / 1e6
    print(f"{len(concepts):,} concepts load in {seconds:.1f} s.")
    print(f"They add {after - before:.0f} MB, for a process of {after:.0f} MB.")
    if not args.model:
        return

    extract = hf_bioevents.load(args.model)
    texts = list(hf_bioevents.load_corpus(args.corpus)["test"]["text"])
    windows = [extract.processor.cutter.cut(text) for text in texts]
    begun = time.perf_counter()
    for text, of_text in zip(texts, windows, strict=True):
        defined = linker.abbreviations(text)
        for window in of_text:
            linker.link(text, window.words, extract.model.config.max_entity_words, defined)
    linking = time.perf_counter() - begun
    for state in ("not yet encoded", "cached"):
        begun = time.perf_counter()
        extract(texts)
        seconds = time.perf_counter() - begun
        print(f"Definitions {state}: {seconds:.1f} s, of which linking is {linking / seconds:.1%}.")


if __name__ == "__main__":
    main()
