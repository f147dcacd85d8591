import json

import datasets
import evaluate
import pytest
from notation import annotate

from hf_bioevents.formats.features import FEATURES
from hf_bioevents.formats.jsonl import to_line
from hf_bioevents.scoring.events import score_events
from hf_bioevents.scoring.modules import metric_path
from hf_bioevents.text.dict_form import to_dict
from hf_bioevents.text.errors import InputError

TEXT = "[A] {strongly} {induces} [B]"
GOLD = [annotate(TEXT, "+ induces Cause:A Theme:B", id=id_) for id_ in "ab"]
PREDICTED = [
    annotate(TEXT, "+ induces Cause:A Theme:B", id="a", score=0.9),
    annotate(TEXT, "- induces Cause:A Theme:B", id="b", score=0.6),
]


@pytest.fixture
def metric(tmp_path):
    return evaluate.load(metric_path("event_f1"), cache_dir=str(tmp_path))


def test_the_module_takes_results_dataset_rows_and_documents(metric):
    results = [to_dict(document) for document in PREDICTED]
    rows = datasets.Dataset.from_list([to_dict(document) for document in GOLD], FEATURES)
    expected = score_events(GOLD, PREDICTED)
    assert expected["f1"] == 0.5
    assert metric.compute(predictions=results, references=rows) == expected
    assert metric.compute(predictions=iter(PREDICTED[::-1]), references=GOLD) == expected
    for result, row in zip(results, rows, strict=True):
        metric.add(prediction=result, reference=row)
    options = {"strict": True, "bootstrap": 20}
    assert metric.compute(**options) == score_events(GOLD, PREDICTED, **options)
    assert metric.compute(predictions=[], references=[])["gold"] == 0


def test_the_module_takes_rows_with_missing_and_extra_keys(metric):
    trigger = {"start": 11, "end": 18}
    arguments = [{"role": "Theme", "ref": "T2"}, {"role": "Cause", "ref": "T1"}]
    bare = {
        "entities": [{"type": "Protein", "start": s, "end": s + 1} for s in (0, 19)],
        "events": [
            {"id": "E9", "type": "Positive_regulation", "trigger": trigger, "arguments": arguments}
        ],
    }
    scores = metric.compute(predictions=[{"text": GOLD[0].text, "year": 1}, bare], references=GOLD)
    assert (scores["precision"], scores["recall"]) == (1, 0.5)
    with pytest.warns(UserWarning, match="No prediction for 1 of 2"):
        assert metric.compute(predictions=PREDICTED[:1], references=GOLD)["recall"] == 0.5
    with pytest.raises(InputError, match="must be a list"):
        metric.compute(predictions=bare, references=GOLD)
    with pytest.raises(InputError, match=r"choose from .*event_f1"):
        metric_path("events")


@pytest.fixture
def folders(tmp_path):
    files = {
        "gold/a.txt": "A strongly induces B",
        "gold/a.a1": "T1\tProtein 0 1\tA\nT2\tProtein 19 20\tB\n",
        "gold/a.a2": "T3\tRise[b] 11 18\tinduces\nE1\tRise[b]:T3 Theme:T2 Cause:T1\n",
        "bare/a.a2": "T9\tRise[b] 2 18\tstrongly induces\nE4\tRise[b]:T9 Cause:T1 Theme:T2\n",
        "texts/a.txt": "A strongly induces B",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_the_command_scores_bare_a2_files(cli, folders):
    sides = folders / "gold", folders / "bare"
    assert json.loads(cli("evaluate", *sides, "--json").out)["f1"] == 1
    assert json.loads(cli("evaluate", *sides, "--json", "--strict").out)["f1"] == 0
    table = cli("evaluate", *sides, "--bootstrap").out
    assert table.splitlines()[2].split() == ["Rise[b]", *"1111", *["100.00"] * 3]
    assert "95% interval of F1: 100.00 to 100.00" in table


def test_the_command_warns_on_stderr_and_names_mistakes(cli, folders):
    for name, documents in {"gold.jsonl": GOLD, "half.jsonl": PREDICTED[:1]}.items():
        (folders / name).write_text("".join(to_line(d) + "\n" for d in documents))
    run = cli("evaluate", folders / "gold.jsonl", folders / "half.jsonl", "--json")
    assert json.loads(run.out)["recall"] == 0.5
    assert run.err.startswith("warning: No prediction for 1 of 2")
    for gold, predicted, cause in [("texts", "bare", "no annotations"), ("gold", "x", "not exist")]:
        run = cli("evaluate", folders / gold, folders / predicted)
        assert (run.code, run.out, run.err.count("\n")) == (1, "", 1)
        assert cause in run.err
