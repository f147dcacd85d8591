"""Time and memory for one long sentence, one long document and one long list, at two sizes each.

python benchmarks/long_input.py [--backend torch]
"""

import argparse
import time

from measuring import peak_bytes

import hf_bioevents

CLAUSE = "TNF inhibits the expression of VEGF in endothelial cells"
INPUTS = {
    "sentence of {:,} words": ((500, 2_000), lambda n: " and ".join([CLAUSE] * (n // 10))),
    "list of {:,} proteins": (
        (100, 400),
        lambda n: "TNF induces the expression of " + ", ".join(f"IL{k}" for k in range(n)) + ".",
    ),
    "document of {:,} characters": ((250_000, 1_000_000), lambda n: f"{CLAUSE}. " * (n // 58)),
}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--backend", default="onnx")
    extract = hf_bioevents.load(backend=options.parse_args().backend)
    extract(CLAUSE)
    print("| Input | Seconds | Events | Last entity ends at | Peak memory so far |")
    print("|---|--:|--:|--:|--:|")
    for name, (sizes, make) in INPUTS.items():
        for size in sizes:
            text, begun = make(size), time.perf_counter()
            result = extract(text)
            seconds = time.perf_counter() - begun
            reach = max(entity["end"] for entity in result["entities"]) / len(text)
            megabytes = peak_bytes() / 1e6
            cells = f"{seconds:.1f} | {len(result['events']):,} | {reach:.1%} | {megabytes:,.0f} MB"
            print(f"| {name.format(size)} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
