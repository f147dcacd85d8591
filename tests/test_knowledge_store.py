import pytest

from hf_bioevents.knowledge.store import (
    Concept,
    KnowledgeBase,
    SemanticType,
    Triple,
    read_knowledge,
    write_knowledge,
)
from hf_bioevents.text.errors import InputError

KNOWLEDGE = KnowledgeBase(
    (Concept("X:1", "TNF", ("TNF-α",), ("Gene",), "Two\nlines\u2028"), Concept("X:2", "cytokine")),
    (Triple("X:1", "is_a", "X:2"),),
    (SemanticType("Thing", "Anything."),),
    (Triple("Gene", "is_a", "Thing"),),
    licensed=True,
    sources=("UMLS Metathesaurus",),
)


def test_round_trip_also_as_windows_saves_it(tmp_path):
    write_knowledge(KNOWLEDGE, tmp_path)
    assert read_knowledge(tmp_path) == KNOWLEDGE
    for path in tmp_path.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert read_knowledge(tmp_path) == KNOWLEDGE


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("concepts", b'{"id": "X:3", "na', "concepts.jsonl:3: this is not JSON"),
        ("concepts", b'{"id": "X:3"}', 'concepts.jsonl:3: "name" is missing'),
        ("concepts", b'{"id": "X:1", "name": "a"}', "concepts.jsonl:3: the id 'X:1' is used twice"),
        ("concepts", b'{"id": "3", "name": "a", "aliases": "b"}', ":3: .* a list of strings"),
        ("concepts", b'{"id": "3", "name": "a", "alias": []}', ":3: 'alias' is not a known key"),
        ("concepts", b'{"id": "3", "name": "\xe9"}', ":3: this is not UTF-8"),
        ("types", b'{"id": "a"} {"id": "b"}', "types.jsonl:2: this is not JSON"),
        ("types", b"[]", "types.jsonl:2: this is not a JSON object"),
        ("relations", b'{"head": "X:1", "type": "a", "tail": "Y"}', ":2: there is no concept 'Y'"),
    ],
)
def test_damage_is_reported_by_file_and_line(tmp_path, name, line, message):
    write_knowledge(KNOWLEDGE, tmp_path)
    with (tmp_path / f"{name}.jsonl").open("ab") as file:
        file.write(line)
    with pytest.raises(InputError, match=message):
        read_knowledge(tmp_path)


def test_other_folders_and_versions_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"has no knowledge\.json"):
        read_knowledge(tmp_path)
    write_knowledge(KNOWLEDGE, tmp_path)
    (tmp_path / "knowledge.json").write_text('{"format": "bioevents-knowledge", "version": 2}')
    with pytest.raises(InputError, match="version is 2"):
        read_knowledge(tmp_path)
