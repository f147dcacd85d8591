"""MLEE as a subject task: which entities are the Theme of each event type in an abstract."""

import random
from collections.abc import Sequence
from dataclasses import replace

from hf_bioevents.corpora.builder import CorpusBuilder, Splits, StandoffBuilder
from hf_bioevents.corpora.catalogue import builder_class
from hf_bioevents.corpora.source import Source
from hf_bioevents.formats.standoff import read_folder
from hf_bioevents.text.document import Document, Fragment, Query, Subject

MLEE = builder_class("mlee")
assert issubclass(MLEE, StandoffBuilder)


class MleeSubjects(CorpusBuilder):
    about = replace(
        MLEE.about,
        title="MLEE subjects, derived from MLEE: Multi-Level Event Extraction",
        description="MLEE's abstracts, where the subjects of an event type are the entities that "
        "are its Theme.",
        remarks=(
            "An abstract's queries are the event types that occur in it, with their triggers, and "
            "one type of the train split that does not. Some types occur without a subject.",
            "The subjects follow from MLEE's events by rule. Its entities and events are left out.",
        ),
    )
    urls, sizes = MLEE.urls, MLEE.sizes

    def read_splits(self, source: Source) -> Splits:
        splits = {name: list(read_folder(source.folder(end))) for name, end in MLEE.folders.items()}
        types = sorted({event.type for document in splits["train"] for event in document.events})
        return {name: [_subjects(d, types) for d in split] for name, split in splits.items()}


def _subjects(document: Document, types: Sequence[str]) -> Document:
    entities = {entity.id: entity for entity in document.entities}
    triggers: dict[str, set[tuple[int, int]]] = {}
    themes = set()
    for event in document.events:
        triggers.setdefault(event.type, set()).add((event.trigger.start, event.trigger.end))
        for argument in event.arguments:
            if argument.base_role == "Theme" and (theme := entities.get(argument.ref)):
                themes.add((theme.start, theme.end, event.type))
    if absent := [name for name in types if name not in triggers]:
        triggers[random.Random(document.id).choice(absent)] = set()
    text = document.text
    return Document(
        text,
        document.id,
        subjects=tuple(Subject(type_, a, b, text[a:b]) for a, b, type_ in sorted(themes)),
        queries=tuple(
            Query(name, tuple(Fragment(*span) for span in sorted(spans)))
            for name, spans in sorted(triggers.items())
        ),
    )
