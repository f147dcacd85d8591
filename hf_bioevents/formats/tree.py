"""Nested events as a tree under the sentence that states them, for reading in a terminal."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TextIO

from rich.console import Console
from rich.text import Text

from ..text.document import Document, Entity, Event, Trigger
from ..text.segmentation import split_sentences

# Control characters and direction overrides would act on the terminal.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ENTITY, _TRIGGER = "cyan", "yellow"


@dataclass
class _Branch:
    label: Text
    children: list["_Branch"] = field(default_factory=list)


def write_trees(documents: Iterable[Document], stream: TextIO) -> None:
    """Lines are never wrapped, and have colour only on a terminal."""
    console = Console(file=stream, soft_wrap=True)
    for index, document in enumerate(documents):
        if index:
            console.print()
        console.print(tree(document))


def tree(document: Document) -> Text:
    """Each sentence that has an annotation, with its outermost events as branches."""
    blocks = [Text("\n").join([root.label, *_draw(root.children)]) for root in _roots(document)]
    if not (document.events or document.relations or document.subjects):
        blocks.append(Text("No events found.", "dim"))
    body = Text("\n\n").join(blocks)
    if document.id is None:
        return body
    return Text.assemble((f"# {_visible(document.id)}", "bold"), "\n", body)


def _draw(branches: list[_Branch], indent: str = "") -> Iterator[Text]:
    for branch in branches:
        fork, below = ("└── ", "    ") if branch is branches[-1] else ("├── ", "│   ")
        yield Text.assemble((indent + fork, "dim"), branch.label)
        yield from _draw(branch.children, indent + below)


def _roots(document: Document) -> Iterator[_Branch]:
    sentences = split_sentences(document.text) or [(0, len(document.text))]
    starts = [start for start, _ in sentences]

    def sentence_at(offset: int) -> int:
        return max(bisect_right(starts, offset) - 1, 0)

    known: dict[str, Entity | Event | Trigger] = {e.trigger.id: e.trigger for e in document.events}
    known |= {entity.id: entity for entity in document.entities}
    known |= {event.id: event for event in document.events}
    used = {argument.ref for event in document.events for argument in event.arguments}
    branches: defaultdict[int, list[_Branch]] = defaultdict(list)
    for event in sorted(document.events, key=lambda event: event.trigger.start):
        if event.id not in used:
            branches[sentence_at(event.trigger.start)].append(_branch("", event, known))
    for relation in document.relations:
        ends = [(relation.head_role, relation.head), (relation.tail_role, relation.tail)]
        children = [_branch(role, known[ref], known) for role, ref in ends if ref in known]
        label = Text.assemble((_visible(relation.type), "bold"), _score(relation.score))
        head = known.get(relation.head)
        start = head.trigger.start if isinstance(head, Event) else head.start if head else 0
        branches[sentence_at(start)].append(_Branch(label, children))
        used |= {relation.head, relation.tail}
    for subject in document.subjects:
        label = Text.assemble((_visible(subject.event_type), "bold"), _score(subject.score))
        who = Text.assemble("Subject: ", (_visible(subject.text), _ENTITY))
        branches[sentence_at(subject.start)].append(_Branch(label, [_Branch(who)]))
    loose: defaultdict[int, dict[tuple[str, str], Text]] = defaultdict(dict)
    for entity in document.entities:
        if entity.id not in used:
            loose[sentence_at(entity.start)][entity.text, entity.type] = _entity(entity)
    for index, mentions in loose.items():
        heading = "Other entities: " if branches[index] else "Entities: "
        label = Text.assemble((heading, "dim"), Text(", ").join(mentions.values()))
        branches[index].append(_Branch(label))
    for index in sorted(branches):
        start, end = sentences[index]
        yield _Branch(Text(_visible(document.text[start:end])), branches[index])


def _branch(
    role: str, item: Entity | Event | Trigger, known: dict[str, Entity | Event | Trigger]
) -> _Branch:
    label = Text(f"{_visible(role)}: " if role else "")
    if isinstance(item, Entity):
        return _Branch(label + _entity(item))
    if isinstance(item, Trigger):
        return _Branch(label.append(f'"{_visible(item.text)}"', _TRIGGER))
    label.append(_visible(item.type), "bold").append(f' "{_visible(item.trigger.text)}"', _TRIGGER)
    for flag, name in ((item.negated, "negated"), (item.speculated, "speculated")):
        if flag:
            label.append(f" [{name}]", "red")
    # The Cause comes first, so that a branch reads in the order of "A regulates B".
    arguments = sorted(item.arguments, key=lambda argument: argument.base_role != "Cause")
    children = [_branch(argument.role, known[argument.ref], known) for argument in arguments]
    return _Branch(label + _score(item.score), children)


def _entity(entity: Entity) -> Text:
    return Text.assemble((_visible(entity.text), _ENTITY), (f" ({_visible(entity.type)})", "dim"))


def _score(score: float | None) -> Text:
    return Text("" if score is None else f"  {score:.2f}", "dim")


def _visible(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], " ".join(text.split()))
