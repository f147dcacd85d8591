import io

from hf_bioevents.formats.tree import write_trees
from hf_bioevents.text.document import (
    Argument,
    Document,
    Entity,
    Event,
    Relation,
    Subject,
    Trigger,
)


def drawn(*documents):
    stream = io.StringIO()
    write_trees(documents, stream)
    return stream.getvalue().splitlines()


def span(text, words):
    return text.index(words), text.index(words) + len(words), words


def test_events_nest_under_their_sentence():
    text = "We looked. TNF may not\nblock VEGF expression in mice."
    entities = [("T1", "Gene", "TNF"), ("T2", "Gene", "VEGF"), ("T3", "Organism", "mice")]
    inner = Event(
        "E1", "Expression", Trigger("T4", *span(text, "expression")), (Argument("Theme", "T2"),)
    )
    outer = Event(
        "E2",
        "Negative_regulation",
        Trigger("T5", *span(text, "block")),
        (Argument("Theme", "E1"), Argument("Cause", "T1")),
        negated=True,
        speculated=True,
        score=0.912,
    )
    found = tuple(Entity(id_, type_, *span(text, words)) for id_, type_, words in entities)
    assert drawn(Document(text, "7", found, (inner, outer)), Document("", "8")) == [
        "# 7",
        "TNF may not block VEGF expression in mice.",
        '├── Negative_regulation "block" [negated] [speculated]  0.91',
        "│   ├── Cause: TNF (Gene)",
        '│   └── Theme: Expression "expression"',
        "│       └── Theme: VEGF (Gene)",
        "└── Other entities: mice (Organism)",
        "",
        "# 8",
        "No events found.",
    ]


def test_relations_and_subjects_are_shown():
    entities = (Entity("T1", "Drug", 0, 1, "A"), Entity("T2", "Drug", 6, 7, "B"))
    relations, subjects = (Relation("R1", "Mix", "T1", "T2"),), (Subject("Recall", 0, 1, "A"),)
    assert drawn(Document("A and B", None, entities, (), relations, subjects)) == [
        "A and B",
        "├── Mix",
        "│   ├── Arg1: A (Drug)",
        "│   └── Arg2: B (Drug)",
        "└── Recall",
        "    └── Subject: A",
    ]


def test_markup_and_escape_codes_stay_text():
    text = "[bold]p53[/bold] :smile: \x1b[2J"
    lines = drawn(Document(text, "\x1b]0;x", (Entity("T1", "[red]", 6, 9, "p53"),)))
    assert lines[:3] == [
        "# \\x1b]0;x",
        "[bold]p53[/bold] :smile: \\x1b[2J",
        "└── Entities: p53 ([red])",
    ]
