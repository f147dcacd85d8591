import gzip
import io
import json
import shutil

import pytest
import tiny

from hf_bioevents import load
from hf_bioevents.formats.standoff import read_folder, write_brat


@pytest.fixture
def extract(cli, tiny_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(tiny.NESTED)
    return lambda *arguments: cli("extract", "--model", tiny_model, "--backend=torch", *arguments)


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_text_gives_a_tree(extract):
    result = extract("--text", tiny.NESTED)
    assert (result.code, result.err) == (0, "")
    assert [line.rstrip("0123456789. ") for line in result.out.splitlines()] == [
        tiny.NESTED.rstrip("."),
        '└── Negative_regulation "inhibits"',
        "    ├── Cause: TNF (Protein)",
        '    └── Theme: Positive_regulation "induced"',
        "        ├── Cause: Akt (Protein)",
        '        └── Theme: Gene_expression "expression"',
        "            └── Theme: VEGF (Protein)",
    ]


def test_jsonl_is_what_the_pipeline_gives(extract, tiny_model):
    expected = load(tiny_model)({"id": "a", "text": tiny.NESTED})
    assert rows(extract("a.txt", "--format", "jsonl").out) == [expected]


def test_standard_input_is_recognised_like_a_file(extract, monkeypatch):
    piped = gzip.compress(b"PMID- 1\nTI  - Ras binds Myc.\n\nPMID- 2\nTI  - We studied Akt.\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
    assert [row["id"] for row in rows(extract("--format", "jsonl").out)] == ["1", "2"]


def test_entities_are_used_only_when_asked_for(extract, tmp_path):
    (tmp_path / "a.pubtator").write_text("1|t|Ras binds Myc.\n1\t0\t3\tRas\tProtein\tHGNC:5173\n")
    [given] = rows(extract("a.pubtator", "--format", "jsonl", "--given-entities").out)
    assert [(e["text"], e["links"][0]["identifier"]) for e in given["entities"]] == [
        ("Ras", "5173")
    ]
    [predicted] = rows(extract("a.pubtator", "--format", "jsonl").out)
    assert [entity["given"] for entity in predicted["entities"]] == [False, False]
    assert "no entities are given for a" in extract("a.txt", "--given-entities").err


@pytest.mark.parametrize("format_", ["brat", "bionlp"])
def test_standoff_goes_in_and_out(extract, tmp_path, format_):
    gold = tiny.make_corpus(3)
    for document in gold:
        write_brat(document, tmp_path / "gold")
    arguments = ("gold", "--given-entities", "--format", format_, "--output", "out")
    assert extract(*arguments).code == 0
    written = list(read_folder(tmp_path / "out"))
    assert [(d.id, d.text, d.entities) for d in written] == [
        (d.id, d.text, d.entities) for d in gold
    ]
    assert all(document.events for document in written)
    assert "already complete, with 3 documents" in extract(*arguments).err


def test_repeated_ids_get_files_of_their_own(extract, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\nx,We studied Akt.\nx,We studied Ras.\n")
    assert "repeats" in extract("a.csv", "--format", "brat", "--output", "out").err
    assert {d.id: d.text[-4:] for d in read_folder(tmp_path / "out")} == {
        "x": "Akt.",
        "x-2": "Ras.",
    }


def test_html_goes_to_a_file_or_to_standard_output(extract, tmp_path):
    assert extract("a.txt", "--output", "page.html").code == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<svg" in page and "inhibits" in page
    assert extract("a.txt", "--format", "html").out == page


def test_bad_records_are_reported_and_the_rest_go_on(extract, tiny_model, tmp_path):
    too_long = "x" * (load(tiny_model).model.config.max_characters + 1)
    lines = [{"id": 1, "text": ""}, {"id": 2}, {"id": 3, "text": too_long}, {"id": 4, "text": "A"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    for _ in ("first run", "finished run"):
        result = extract("in.jsonl", "--output", "out.jsonl")
        assert (result.code, result.out) == (1, "")
        assert 'error: in.jsonl:2: Document 2: "text" is missing' in result.err
        assert "error: in.jsonl: Document 3 has" in result.err
        assert [row["id"] for row in rows((tmp_path / "out.jsonl").read_text())] == ["1", "4"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.xml", "missing.xml: no such file"),
        ("broken.csv --output new.jsonl", "broken.csv: no column"),
        ("a.txt --event-type Recall --output new.jsonl", "takes no event_type"),
        ("a.txt --format brat", "name it with --output"),
        ("a.txt --output new.csv", "not written as .csv"),
        ("a.txt --output broken.csv --format jsonl", "broken.csv already exists"),
        ("a.txt --output broken.csv --format brat", "is a file"),
        ("--text x --output . --format brat", "already exists"),
        ("a.txt --output a.txt --overwrite", "would replace an input"),
        ("a.txt --output . --format brat --overwrite", "would replace an input"),
        ("a.txt --workers 2 --scheduler tcp://127.0.0.1:0", "give only one"),
    ],
)
def test_a_mistake_gets_one_line_and_touches_nothing(extract, tmp_path, arguments, message):
    (tmp_path / "broken.csv").write_text("x,y\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = extract(*arguments.split())
    assert (result.code, result.out, len(result.err.splitlines())) == (1, "", 1)
    assert message in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_run_goes_on_only_with_its_own_model_input_and_output(extract, tiny_model, tmp_path):
    arguments, output = ("a.txt", "--output", "out.jsonl"), tmp_path / "out.jsonl"
    assert extract(*arguments).code == 0
    first = output.read_text()

    def refusal(*more):
        before, result = output.read_text(), extract(*arguments, *more)
        assert (result.code, output.read_text()) == (1, before)
        return result.err

    other = shutil.copytree(tiny_model, tmp_path / "other")
    assert "already complete" in extract(*arguments, "--model", other).err
    config = json.loads((other / "config.json").read_text())
    (other / "config.json").write_text(json.dumps(config | {"max_characters": 99}))
    assert "another model" in refusal("--model", other)
    assert "another --given-entities" in refusal("--given-entities")
    for edited in (first.replace("TNF", "TGF"), first + '{"id": "mine"}\n'):
        output.write_text(edited)
        assert "has changed" in refusal()
    (tmp_path / "a.txt").write_text(tiny.NESTED.replace("TNF", "Ras"))
    assert "another input" in refusal()
    assert extract(*arguments, "--overwrite").code == 0
    assert [row["text"][:3] for row in rows(output.read_text())] == ["Ras"]
