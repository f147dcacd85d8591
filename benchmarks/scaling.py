"""Time and peak memory of `bioevents extract` on a PubMed export, and on one ten times as long.

    python benchmarks/scaling.py [--documents 100] [--model FOLDER] [--backend torch]

Each run is the real command in a new process, so start-up is counted. The abstracts are made up,
of eight sentences each. Exits with status 1 if a limit is missed. Needs Linux or macOS.
"""

import argparse
import gzip
import os
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import peak_bytes

FACTOR, TIME_LIMIT, MEMORY_LIMIT = 10, 11.0, 1.2

GENES = ["VEGF", "TNF-alpha", "p53", "HIF-1alpha", "MMP-9", "Akt", "STAT3", "IL-8", "FGF-2", "Dll4"]
CELLS = ["endothelial cells", "fibroblasts", "tumor cells", "pericytes", "macrophages"]
SENTENCES = [
    "{0} induces the expression of {1} in cultured {cells}, and thereby promotes angiogenesis in "
    "several models of solid tumor growth.",
    "Knockdown of {0} by small interfering RNA inhibited {1}-induced migration of {cells} by {n}% "
    "compared with untreated controls (P < 0.05).",
    "We examined tissue samples from {n} patients, collected over five years at a single centre, "
    "by immunohistochemistry and quantitative PCR.",
    "Treatment with {0} for {n} hours did not affect the phosphorylation of {1}, but it reduced "
    "the proliferation of {cells} in a dose-dependent manner.",
    "These results suggest that binding of {0} to {1} may regulate the survival of {cells} during "
    "the development of blood vessels in vivo.",
]


def write_export(path: Path, documents: int) -> None:
    chance = random.Random(0)
    with gzip.open(path, "wt", encoding="utf-8") as file:
        file.write("<PubmedArticleSet>\n")
        for pmid in range(1, documents + 1):
            title, *abstract = (
                chance.choice(SENTENCES)
                .format(
                    *chance.sample(GENES, 2), cells=chance.choice(CELLS), n=chance.randint(2, 99)
                )
                .replace("<", "&lt;")
                for _ in range(9)
            )
            file.write(
                f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>"
                f"<ArticleTitle>{title}</ArticleTitle><Abstract><AbstractText>{' '.join(abstract)}"
                "</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>\n"
            )
        file.write("</PubmedArticleSet>\n")


def measure(folder: Path, documents: int, options: list[str]) -> tuple[float, float]:
    """Seconds, and peak resident memory in MiB."""
    export, results = folder / f"{documents}.xml.gz", folder / f"{documents}.jsonl"
    write_export(export, documents)
    command = [sys.executable, "-m", "hf_bioevents", "extract", str(export), "-o", str(results)]
    began = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command + options, os.environ), 0)
    seconds = time.perf_counter() - began
    if status:
        sys.exit("The command failed.")
    with results.open("rb") as lines:
        if sum(1 for _ in lines) != documents:
            sys.exit("The results lack documents.")
    return seconds, peak_bytes(usage) / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Other options go to `bioevents extract`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--documents", type=int, default=100, help="the size of the shorter run")
    arguments, options = parser.parse_known_args()
    sizes = (arguments.documents, FACTOR * arguments.documents)
    with TemporaryDirectory() as folder:
        short, long = (measure(Path(folder), size, options) for size in sizes)
    print("| Documents | Seconds | Peak memory (MiB) |\n|---|---|---|")
    for size, (seconds, memory) in zip(sizes, (short, long), strict=True):
        print(f"| {size:,} | {seconds:.1f} | {memory:,.0f} |")
    slower, larger = long[0] / short[0], long[1] / short[1]
    print(f"| Ratio (limit) | {slower:.2f} ({TIME_LIMIT:g}) | {larger:.2f} ({MEMORY_LIMIT:g}) |")
    sys.exit(slower > TIME_LIMIT or larger > MEMORY_LIMIT)


if __name__ == "__main__":
    main()
