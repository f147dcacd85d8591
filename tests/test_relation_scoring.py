import json
from dataclasses import replace

import evaluate
import pytest

from hf_bioevents.formats.jsonl import to_line
from hf_bioevents.scoring.modules import metric_path
from hf_bioevents.scoring.relations import score_relations
from hf_bioevents.text.dict_form import to_dict
from hf_bioevents.text.document import Document, Entity, Equivalence, Event, Relation, Trigger

TEXT = "abcd"


def document(*relations, types="PPPD"):
    """Each letter is an entity. A relation is its head, its type and its tail, as in "a+c"."""
    entities = (Entity(TEXT[i], type_, i, i + 1, TEXT[i]) for i, type_ in enumerate(types))
    links = (
        Relation(f"R{i}", type_, head, tail) for i, (head, type_, tail) in enumerate(relations)
    )
    return Document(TEXT, "1", tuple(entities), relations=tuple(links))


GOLD = replace(document("a+c", "b+c", "d-d"), equivalences=(Equivalence(("a", "b")),))


@pytest.mark.parametrize(
    ("predicted", "options", "counts"),
    [
        (document("a+c", "d-d"), {}, (2, 2)),
        (document("a+c", "b+c", "b+c"), {}, (1, 1)),
        (document("c+a"), {}, (1, 0)),
        (document("c+a", "b+c"), {"symmetric": True}, (1, 1)),
        (document("a-c"), {}, (1, 0)),
        (document("b+c", types="PDPD"), {}, (1, 0)),
        (document("b-c", "a+c", types="PDPD"), {"typed": False}, (1, 1)),
        (Document(TEXT, "1", raw=True), {}, (0, 0)),
    ],
)
def test_what_matches(predicted, options, counts):
    scores = score_relations([GOLD], [predicted], **options)["relations"]
    assert (scores["gold"], scores["predicted"], scores["matched_gold"]) == (2, *counts)


def test_macro_f1_counts_a_type_that_is_only_predicted():
    scores = score_relations([GOLD], [document("a+c", "a?d", types="PPPP")])
    assert scores["f1"] == scores["relations"]["f1"] == 0.5
    assert scores["relations"]["macro_f1"] == pytest.approx(1 / 3)
    assert scores["entities"]["f1"] == 0.75 and scores["entities"]["by_type"]["D"]["recall"] == 0
    assert score_relations([], [])["entities"]["macro_f1"] == 0


def test_an_event_stands_for_its_trigger():
    events = (Event("e", "Growth", Trigger("t", 3, 4, "d")),)
    gold, predicted = (replace(document(f"a+{end}"), events=events) for end in "et")
    assert score_relations([gold], [predicted])["f1"] == 1


def test_the_module_and_the_command_agree(cli, tmp_path):
    predicted = document("c-a", "d-d")
    expected = score_relations([GOLD], [predicted], symmetric=True, typed=False)
    metric = evaluate.load(metric_path("relation_f1"), cache_dir=str(tmp_path))
    rows = {"predictions": [to_dict(predicted)], "references": [to_dict(GOLD)]}
    assert metric.compute(**rows, symmetric=True, typed=False) == expected and expected["f1"] == 1

    files = tmp_path / "gold.jsonl", tmp_path / "predicted.jsonl"
    for file, content in zip(files, (GOLD, predicted), strict=True):
        file.write_text(to_line(content))
    result = cli("evaluate", *files, "--relations", "--symmetric", "--untyped", "--json")
    assert json.loads(result.out) == expected
    assert (
        "Macro F1: entities 100.00, relations 33.33" in cli("evaluate", *files, "--relations").out
    )
    assert "add --relations" in cli("evaluate", *files).err
    for flags in (["--symmetric"], ["--relations", "--core"]):
        assert cli("evaluate", *files, *flags).code == 1
