"""What to know about a corpus before training on it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from ..corpora.loading import load_corpus
from ..formats.annotated import check_annotated
from ..loading import load
from ..scoring.events import score_events
from ..text.dict_form import from_dict
from ..text.document import Document
from ..text.errors import InputError
from .report import describe_tally


def find_faults(corpus: str) -> Iterator[InputError]:
    """Every fault of a JSONL file, or of the standoff files in a folder and below it."""
    path = Path(corpus)
    places = {found.parent for found in path.rglob("*") if found.suffix in (".ann", ".a1", ".a2")}
    if path.is_file() and ".jsonl" in path.suffixes:
        places = {path}
    for place in sorted(places):
        yield from check_annotated(place)


def describe_corpus(corpus: str, model: str | None = None) -> Iterator[str]:
    """The labels are learnt from the train split, as training does."""
    splits = {name: [from_dict(row) for row in rows] for name, rows in load_corpus(corpus).items()}
    learnt_from = splits.get("train") or next(iter(splits.values()))
    processor = None
    if any(document.events for document in learnt_from):
        base = load(model, device="cpu").processor
        schema = base.learn_schema({corpus: learnt_from})
        settings = base.config.to_dict() | {
            "schema": schema,
            "use_gcn": False,
            "use_pos_tags": False,
        }
        processor = type(base)(base.config_class(**settings), base.tokenizer)
    for name, documents in splits.items():
        yield f"{name}: {len(documents)} documents"
        yield from (f"  {line}" for line in _statistics(documents))
        if processor and any(document.events for document in documents):
            yield from (f"  {line}" for line in _ceiling(processor, documents))


def _statistics(documents: Sequence[Document]) -> Iterator[str]:
    for kind in ("entities", "events", "relations"):
        types = Counter(item.type for document in documents for item in getattr(document, kind))
        listed = ", ".join(f"{name} {count}" for name, count in types.most_common())
        yield f"{types.total()} {kind}" + f": {listed}" * bool(types)
    if types := Counter(s.event_type for document in documents for s in document.subjects):
        yield f"{types.total()} subjects: " + ", ".join(f"{t} {n}" for t, n in types.most_common())
    marks = Counter[str]()
    for document in documents:
        ids = {event.id for event in document.events}
        for event in document.events:
            nested = any(argument.ref in ids for argument in event.arguments)
            marks.update(nested=+nested, negated=+event.negated, speculated=+event.speculated)
    if marks:
        yield "Of the events, " + ", ".join(f"{n} are {mark}" for mark, n in marks.items()) + "."


def _ceiling(processor: Any, documents: Sequence[Document]) -> Iterator[str]:
    tally = Counter[str]()
    console = Console(stderr=True)
    shown = track(
        documents, "Encoding", console=console, transient=True, disable=not console.is_terminal
    )
    scores = score_events(documents, [processor.reencode(document, tally) for document in shown])
    yield from describe_tally(tally)
    yield f"Best event F1 that the encoding allows: {100 * scores['f1']:.1f}"
