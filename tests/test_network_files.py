import csv
import sys
from dataclasses import replace

import networkx
import pytest
from notation import annotate

from benchmarks import edge_accuracy
from hf_bioevents.formats.jsonl import to_line
from hf_bioevents.knowledge.store import Concept, KnowledgeBase, write_knowledge

DOCUMENTS = [
    annotate(
        "First 😀. [β-actin] {inhibits}\r\nthe [B] {expression}. Last.",
        "Gene_expression expression Theme:B",
        "- inhibits Cause:β-actin Theme:E1",
        id="PMID-123",
        score=0.8,
    ),
    annotate(
        "[=SUM(A1)\x01<&>] {affects} [B]",
        "? affects Cause:=SUM(A1)\x01<&> Theme:B",
        id="@7",
        score=0.4,
    ),
]


def save(path, documents):
    path.write_text("".join(to_line(d) + "\n" for d in documents), encoding="utf-8")
    return path


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def results(tmp_path):
    return save(tmp_path / "results.jsonl", DOCUMENTS)


def test_the_files_agree_and_keep_text_as_text(cli, results, tmp_path):
    run = cli("network", results, "--output", tmp_path / "net")
    assert (run.code, run.err) == (0, "")
    assert [list(row.values())[:4] for row in rows(tmp_path / "net/edges.csv")] == [
        ["'=SUM(A1) <&>", "B", "unknown", "1"],
        ["β-actin", "B", "negative", "1"],
    ]
    formula, row = rows(tmp_path / "net/evidence.csv")
    assert (formula["pmid"], formula["sentence"][:2]) == ("'@7", "'=")
    assert (row["pmid"], row["mechanism"], row["score"]) == ("123", "expression", "0.8")
    sentence = "β-actin inhibits\r\nthe B expression."
    assert row["sentence"] == sentence
    parts = {"sentence": sentence, "regulator": "β-actin", "trigger": "inhibits", "target": "B"}
    for part, words in parts.items():
        assert DOCUMENTS[0].text[int(row[f"{part}_start"]) : int(row[f"{part}_end"])] == words
    graph = networkx.read_graphml(tmp_path / "net/network.graphml")
    assert set(graph) == {"=SUM(A1) <&>", "β-actin", "B"}
    edge = graph["β-actin"]["B"]
    assert (edge["interaction"], edge["papers"], edge["score"]) == ("negative", 1, 0.8)


def test_options(cli, results, tmp_path):
    (tmp_path / "signs.csv").write_text("type,sign\nNegative_regulation,unknown\n")
    write_knowledge(KnowledgeBase((Concept("X:1", "ACTB", ("beta actin",)),)), tmp_path / "kb")
    options = "--min-score", 0.5, "--signs", tmp_path / "signs.csv", "--knowledge", tmp_path / "kb"
    run = cli("network", results, "--output", tmp_path, *options)
    assert "left out that scored below 0.5: 1" in run.out
    assert [(r["regulator"], r["sign"]) for r in rows(tmp_path / "edges.csv")] == [
        ("ACTB", "unknown")
    ]


def test_no_events_give_empty_files_and_a_warning(cli, tmp_path):
    run = cli("network", save(tmp_path / "a.jsonl", [annotate("None.")]), "--output", tmp_path)
    assert (run.code, rows(tmp_path / "edges.csv")) == (0, [])
    assert "no event with a Cause" in run.err


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--min-score", "80", "from 0 to 1"),
        ("--output", "results.jsonl", "is a file"),
        ("--signs", "none.csv", "cannot be read"),
        ("--knowledge", ".", "has no knowledge.json"),
    ],
)
def test_mistakes_get_one_line(cli, results, monkeypatch, option, value, cause):
    monkeypatch.chdir(results.parent)
    run = cli("network", results, "--output", "net", option, value)
    assert (run.code, run.err.count("\n")) == (1, 1)
    assert cause in run.err
    assert not (results.parent / "net").exists()


def test_a_gold_standoff_folder(cli, unpacked, tmp_path):
    [folder] = unpacked("corpora/MLEE-1.0.2-rev1.tar.gz").glob("*/standoff/development/train")
    assert cli("network", folder, "--output", tmp_path).err == ""
    top = next(row for row in rows(tmp_path / "edges.csv") if row["sign"] == "positive")
    assert (top["regulator"], top["target"]) == ("VEGF", "blood vessel development")


def test_edge_accuracy(results, tmp_path, monkeypatch, capsys):
    wrong = replace(DOCUMENTS[1].events[0], type="Positive_regulation")
    predicted = save(tmp_path / "p.jsonl", [DOCUMENTS[0], replace(DOCUMENTS[1], events=(wrong,))])
    monkeypatch.setattr(sys, "argv", ["edge_accuracy.py", str(results), str(predicted)])
    edge_accuracy.main()
    assert capsys.readouterr().out.splitlines()[2:5] == [
        "| all | 0 | 2 | 2 | 1 | 50.0 | 50.0 | 50.0 |",
        "| all | 0.7 | 2 | 1 | 1 | 100.0 | 50.0 | 66.7 |",
        "| all | 0.9 | 2 | 0 | 0 | 0.0 | 0.0 | 0.0 |",
    ]
