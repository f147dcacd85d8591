import json

import pytest

from hf_bioevents.corpora.catalogue import builder_class
from hf_bioevents.corpora.loading import corpus_credit, load_corpus
from hf_bioevents.corpora.source import Source
from hf_bioevents.formats.features import FEATURES
from hf_bioevents.text.dict_form import from_dict
from hf_bioevents.text.document import Equivalence, Link
from hf_bioevents.text.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:.*the published ade has")


def read(name, folder):
    splits = builder_class(name).read_splits(None, Source(name, {name: folder}))
    return {split: list(documents) for split, documents in splits.items()}


@pytest.fixture
def ade(tmp_path, monkeypatch):
    """One sentence a fold, and an official address that is no address."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(builder_class("ade"), "urls", (str(tmp_path / "official"),))
    (tmp_path / "raw").mkdir()
    for fold in range(10):
        record = {
            "orig_id": 9 - fold,
            "tokens": ["Rash", "from", "l", "-", "dopa"],
            "entities": [
                {"type": "Adverse-Effect", "start": 0, "end": 1},
                {"type": "Drug", "start": 2, "end": 5},
            ],
            "relations": [{"type": "Adverse-Effect", "head": 0, "tail": 1}],
        }
        (tmp_path / f"raw/ade_split_{fold}_test.json").write_text(json.dumps([record]))
    return tmp_path / "raw"


def test_every_fold_comes_from_one_built_folder(ade, cli):
    assert cli("data", "ade", "--source", ade).code == 0
    fold = load_corpus("ade-3")
    assert list(fold["test"]["id"]) == ["fold3-6"] and len(fold["train"]) == 9
    assert "fold3-6" not in fold["train"]["id"] and fold["train"].features == FEATURES
    document = from_dict(fold["test"][0])
    assert [(e.text, e.given) for e in document.entities] == [("Rash", True), ("l - dopa", True)]
    assert [(r.head, r.tail) for r in document.relations] == [("T1", "T2")]
    assert list(load_corpus("ade-0")["train"]) == list(load_corpus("ade")["train"])
    assert list(load_corpus("ade-3", ade)["test"]) == list(fold["test"])

    assert "Gurulingappa" in cli("data", "ade-3").out
    assert list(load_corpus("./ade-3")["test"]) == list(fold["test"])
    assert corpus_credit("./ade-3") == corpus_credit("ade-3") == corpus_credit("ade")
    assert "ade-0 to ade-9" in cli("data", "ade-10").err


@pytest.mark.parametrize(
    ("content", "message"),
    [("[\n{", "test.json:2: this is not JSON"), ("[{}]", "test.json, record 1: .*tokens")],
)
def test_a_damaged_file_is_named(ade, content, message):
    (ade / "ade_split_4_test.json").write_text(content)
    with pytest.raises(InputError, match=message):
        read("ade", ade)


def test_biorelex_relates_the_closest_mentions(tmp_path):
    grounding = {"source": "uniprot", "link": "https://example.org/uniprot/P1"}
    record = {
        "id": "s",
        "text": "A, or A, binds B.",
        "entities": [
            {"label": "DNA", "names": {"B": {"mentions": [[15, 16]]}}, "grounding": grounding},
            {"label": "protein", "names": {"A": {"mentions": [[0, 1], [6, 7]]}}, "grounding": None},
        ],
        "interactions": [
            {"type": "bind", "participants": participants, "label": label}
            for participants, label in [([0, 1], 1), ([0, 0], 0), ([1, 1], -1)]
        ],
    }
    for split in ("train", "dev"):
        (tmp_path / f"1.0alpha7.{split}.json").write_text(json.dumps([record]))
    [document] = read("biorelex", tmp_path)["validation"]
    assert [(r.type, r.head, r.tail) for r in document.relations] == [
        ("bind", "T2", "T3"),
        ("bind_speculated", "T3", "T3"),
        ("bind_negated", "T1", "T2"),
    ]
    assert document.equivalences == (Equivalence(("T1", "T2")),)
    assert document.entities[2].links == (Link("UniProt", "P1"),)


def test_published_counts_and_folds(unpacked):
    for name, relations in [("biorelex", [2226, 294]), ("ade", [6821])]:
        folder = unpacked(f"corpora/{name}.tar.xz")
        splits = read(name, folder)
        assert {split: len(found) for split, found in splits.items()} == builder_class(name).sizes
        counts = [sum(len(d.relations) for d in found) for found in splits.values()]
        assert relations in (counts, [sum(counts)])
    ids = [document.id.split("-") for found in splits.values() for document in found]
    for fold in (0, 9):
        official = json.loads(next(folder.rglob(f"ade_split_{fold}_train.json")).read_text())
        ours = [int(number) for tested_in, number in ids if tested_in != f"fold{fold}"]
        assert sorted(ours) == sorted(record["orig_id"] for record in official)
