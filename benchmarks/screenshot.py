"""Makes a picture of a few short sentences with nested events in a results file.

    python benchmarks/screenshot.py results.jsonl docs/events.png

Needs Playwright, and Chromium on the PATH.
"""

import argparse
import heapq
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from hf_bioevents.cli.main import run_for_user
from hf_bioevents.formats.annotated import read_annotated
from hf_bioevents.text.document import Document, inner_first
from hf_bioevents.text.errors import InputError
from hf_bioevents.view.lines import set_lines
from hf_bioevents.view.page import draw
from hf_bioevents.view.passages import find_passages


def sentences(documents: Iterable[Document]) -> Iterator[tuple[tuple[int, ...], Document]]:
    """Each sentence with events as a document, ranked highest if nested and on one line."""
    for document in documents:
        for passage in find_passages(document):
            start, end = passage.start, passage.end
            events = tuple(e for e in document.events if start <= e.trigger.start < end)
            depths: dict[str, int] = {}
            for event in inner_first(events):
                depths[event.id] = 1 + max(
                    (depths.get(a.ref, 0) for a in event.arguments), default=0
                )
            if events:
                entities = tuple(e for e in document.entities if start <= e.start < end)
                # Blanks in place of the earlier text keep the offsets.
                text = " " * start + document.text[start:end]
                depth, lines = max(depths.values()), len(set_lines(document.text, passage))
                caused = any(arc.role == "Cause" for arc in passage.arcs)
                rank = depth > 1, caused, -lines, min(3, depth), len(passage.arcs)
                yield rank, Document(text, document.id, entities, events)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("results", type=Path, help="JSONL, or a standoff folder")
    parser.add_argument("output", type=Path, help="the PNG file to write")
    parser.add_argument("--sentences", type=int, default=3, help="how many to draw")
    options = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        raise InputError("Chromium is not on the PATH; install it.")
    ranked = sentences(read_annotated(options.results))
    best = heapq.nlargest(options.sentences, ranked, key=lambda item: item[0])
    if not best:
        raise InputError(f"{options.results} has no events to draw; give other results.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1050, "height": 100}, device_scale_factor=2)
        page.set_content(draw([document for _, document in best]).html)
        page.add_style_tag(
            content="article { content-visibility: visible } body { padding-bottom: 4px } "
            "details { display: none }"
        )
        page.screenshot(path=options.output, full_page=True)
        browser.close()


if __name__ == "__main__":
    run_for_user(main)
