"""Annotated sentences for tests, written in a line or two."""

import re

from hf_bioevents.text.document import Argument, Document, Entity, Event, Trigger

SHORT = {"+": "Positive_regulation", "-": "Negative_regulation", "?": "Regulation"}


def annotate(marked, *events, id="1", score=None):
    """annotate("[A] {induces} [cells|Cell]", "+ induces Cause:A Theme:cells negated")

    `[name]` is a protein, `[name|Type]` any entity, and `{word}` a trigger. A mention's id is its
    text, with `_` for spaces and a `'` more at each repeat. The events are E1, E2 and so on.
    """
    text, done, entities, triggers = "", 0, {}, {}
    for match in re.finditer(r"\[(.+?)(?:\|(\w+))?\]|\{(.+?)\}", marked):
        text += marked[done : match.start()]
        words, done = match[1] or match[3], match.end()
        key, span = words.replace(" ", "_"), (len(text), len(text) + len(words), words)
        while key in entities or key in triggers:
            key += "'"
        if match[1]:
            entities[key] = Entity(key, match[2] or "Protein", *span)
        else:
            triggers[key] = Trigger(key, *span)
        text += words
    made = []
    for number, line in enumerate(events, 1):
        type_, trigger, *rest = line.split()
        arguments = tuple(Argument(*part.split(":", 1)) for part in rest if ":" in part)
        flags = "negated" in rest, "speculated" in rest
        type_ = SHORT.get(type_, type_)
        made.append(Event(f"E{number}", type_, triggers[trigger], arguments, *flags, score))
    return Document(text + marked[done:], id, tuple(entities.values()), tuple(made))
