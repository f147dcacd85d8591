import random
from collections import Counter
from dataclasses import replace

import pytest
from datasets import Dataset

from hf_bioevents.formats.features import FEATURES
from hf_bioevents.formats.jsonl import read_jsonl, to_line
from hf_bioevents.formats.standoff import read_document, read_folder, write_bionlp, write_brat
from hf_bioevents.text.dict_form import from_dict, to_dict
from hf_bioevents.text.document import (
    Argument,
    Attribute,
    Document,
    Entity,
    Equivalence,
    Event,
    Fragment,
    Link,
    Note,
    Relation,
    Subject,
    Trigger,
)
from hf_bioevents.text.errors import InputError

PIECES = [*"ab1;: \t\n\r\u00a0\u2028\x85\ufeffβ😀", "\r\n", "e\u0301", "VEGF"]
LABELS = ["Protein", "Multi-tissue", "细胞", "GO:0001525", "+Reg"]


def random_document(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(PIECES, k=40))
    link_ids = (f"N{number}" for number in range(1, 99))

    def some(most):
        return range(1, rng.randint(0, most) + 1)

    def links():
        return tuple(Link("GO", "GO:1", rng.choice([None, "a b"]), next(link_ids)) for _ in some(2))

    def mention():
        cuts = sorted(rng.sample(range(len(text) + 1), rng.choice([2, 2, 4, 6])))
        pieces = tuple(map(Fragment, cuts[::2], cuts[1::2])) if len(cuts) > 2 else ()
        span = {"start": cuts[0], "end": cuts[-1], "text": text[cuts[0] : cuts[-1]]}
        return {**span, "fragments": pieces, "links": links()}

    given = rng.randint(0, 5)
    entities = [Entity(f"T{n}", rng.choice(LABELS), given=n <= given, **mention()) for n in some(5)]
    triggers = [(rng.choice(LABELS), Trigger(f"T{n}", **mention())) for n in (11, 12, 13)]
    refs, events = [entity.id for entity in entities], []
    for n in some(6):
        roles = rng.choices(["Theme", "Theme1", "Theme2", "at-Loc"], k=len(some(3)) if refs else 0)
        arguments = tuple(Argument(role, rng.choice(refs)) for role in roles)
        flags = rng.random() < 0.3, rng.random() < 0.3
        events.insert(0, Event(f"E{n}", *rng.choice(triggers), arguments, *flags, links=links()))
        refs.append(f"E{n}")
    refs += [event.trigger.id for event in events]
    if not refs:
        return Document(text, f"doc.{seed}", raw=rng.random() < 0.5)
    return Document(
        text,
        f"doc.{seed}",
        tuple(entities),
        tuple(events),
        tuple(Relation(f"R{n}", "Near", *rng.choices(refs, k=2), None, "A", "B") for n in some(2)),
        equivalences=tuple(Equivalence(tuple(rng.choices(refs, k=3))) for _ in some(2)),
        attributes=tuple(
            Attribute(f"A{n}", "Level", rng.choice(refs), rng.choice([None, "very high"]))
            for n in some(2)
        ),
        notes=tuple(Note(f"#{n}", rng.choice(refs), rng.choice(["", " a\tb"])) for n in some(2)),
    )


@pytest.mark.filterwarnings("error")
def test_random_documents_survive_standoff(tmp_path):
    for seed in range(300):
        document = random_document(seed)
        assert read_document(write_bionlp(document, tmp_path / "bionlp")) == document, seed
        given = tuple(replace(entity, given=True) for entity in document.entities)
        expected = replace(document, entities=given)
        assert read_document(write_brat(document, tmp_path / "brat")) == expected, seed


def test_random_documents_survive_jsonl_and_arrow(tmp_path):
    documents = [random_document(seed) for seed in range(100)]
    lines = "\n".join(map(to_line, documents))
    assert len(lines.splitlines()) == len(documents)
    (tmp_path / "all.jsonl").write_text(lines, encoding="utf-8")
    assert list(read_jsonl(tmp_path / "all.jsonl")) == documents
    rows = [to_dict(document) for document in documents]
    assert list(Dataset.from_list(rows, FEATURES)) == rows


def content(path):
    """A file's lines, without their order, their spacing and the ids of modifiers."""
    lines = [line.split() for line in path.read_text().splitlines()] if path.exists() else []
    return Counter(tuple(line[line[0][0] in "AM" :]) for line in lines if line)


@pytest.mark.parametrize(
    ("archive", "folders", "count"),
    [
        ("MLEE-1.0.2-rev1", "*/standoff/test/*", 262),
        ("MLEE-1.0.2-rev1", "*/standoff/full", 262),
        ("bionlp-st-2011-ge-master", "*/original-data/[td]*", 1514),
        ("bionlp-st-2013-cg-master", "*/original-data/[td]*", 600),
        ("bionlp-st-2013-pc-master", "*/original-data/[td]*", 525),
    ],
)
def test_every_corpus_document_survives(archive, folders, count, unpacked, tmp_path):
    brat = folders.endswith("full")
    for folder in unpacked(f"corpora/{archive}.tar.gz").glob(folders):
        for document in read_folder(folder):
            written = (write_brat if brat else write_bionlp)(document, tmp_path)
            original = folder / written.name
            assert written.read_bytes() == original.read_bytes()
            for suffix in [".ann"] if brat else [".a1", ".a2"]:
                assert content(written.with_suffix(suffix)) == content(original.with_suffix(suffix))
    assert len(list(tmp_path.glob("*.txt"))) == count


def test_what_standoff_cannot_hold_is_respelled_with_warnings(tmp_path):
    trigger = {"id": "T1", "start": 5, "end": 10}
    row = {
        "id": "d",
        "text": "VEGF\nbinds it",
        "entities": [
            {"id": "x 1", "type": "Growth factor", "start": 0, "end": 10},
            {"id": "T1", "type": "Protein", "start": 11, "end": 13},
        ],
        "events": [
            {
                "id": "T2",
                "type": "A",
                "trigger": trigger,
                "arguments": [{"role": "R", "ref": "x 1"}],
            },
            {"id": "e", "type": "B", "trigger": trigger, "arguments": [{"role": "R", "ref": "T2"}]},
        ],
        "notes": [{"id": "n", "ref": "T1", "text": "one\ntwo"}],
    }
    document = replace(from_dict(row), subjects=(Subject("Fraud", 0, 4, "VEGF"),))
    with pytest.warns(UserWarning) as caught:
        back = read_document(write_brat(document, tmp_path))
    said = " ".join(str(warning.message) for warning in caught)
    assert all(word in said for word in ("renumbered", "Growth_factor", "line breaks", "subjects"))
    factor, protein, subject = back.entities
    assert (factor.type, factor.text, protein.id) == ("Growth_factor", "VEGF\nbinds", "T1")
    assert [(e.type, e.trigger.text) for e in back.events] == [("A", "binds"), ("B", "binds")]
    assert [e.arguments[0].ref for e in back.events] == [factor.id, back.events[0].id]
    assert (back.notes[0].ref, back.notes[0].text) == ("T1", "one two")
    assert (back.attributes[0].ref, back.attributes[0].value) == (subject.id, "Fraud")


@pytest.mark.filterwarnings("ignore:document ids")
def test_awkward_document_ids_stay_apart_inside_the_folder(tmp_path):
    names = ["../up", "10.1/x", "10.1_x", "a\\b", ".", ".hidden", "NUL", "é" * 300, None, ""]
    for number, name in enumerate(names):
        assert write_brat(Document(str(number), name), tmp_path / "out").parent == tmp_path / "out"
    assert len(list(read_folder(tmp_path / "out"))) == len(names)
    with pytest.raises(InputError, match="already holds another text"):
        write_brat(Document("Other.", "10.1/x"), tmp_path / "out")
