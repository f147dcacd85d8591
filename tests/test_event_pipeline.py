import shutil
from itertools import count, islice

import pytest
import tiny
from huggingface_hub import constants
from results import assert_same, outermost

import hf_bioevents
from hf_bioevents import InputError

NESTED = "inhibits(Cause=TNF, Theme=induced(Cause=Akt, Theme=expression(Theme=VEGF)))"


@pytest.mark.parametrize(
    ("text", "events"),
    [
        (tiny.NESTED, [NESTED]),
        ("Myc binds Ras.", ["binds(Theme=Myc, Theme2=Ras)"]),
        ("Myc does not induce Ras.", ["not induce(Cause=Myc, Theme=Ras)"]),
        ("We saw expression of Myc and Ras.", ["expression(Theme=Myc)", "expression(Theme=Ras)"]),
        ("We studied Myc.", []),
        (tiny.NESTED.replace(" ", "\u00a0").replace("of", "of\t"), [NESTED]),
    ],
)
def test_raw_text(extract, text, events):
    assert outermost(extract(text)) == events


def protein(id_, start, end, **more):
    return {"id": id_, "type": "Protein", "start": start, "end": end, **more}


def test_given_entities_are_kept_as_they_are(extract):
    links = [{"database": "HGNC", "identifier": "7553"}]
    entities = [protein("E1", 10, 13), protein("T1", 0, 4, links=links), protein("x", 3, 4)]
    result = extract({"text": "Myc binds Ras.", "entities": entities, "events": ["ignored"]})
    assert [(e["id"], e["text"], e["given"]) for e in result["entities"]] == [
        ("E1", "Ras", True),
        ("T1", "Myc ", True),
        ("x", " ", True),
    ]
    assert result["entities"][1]["links"][0]["identifier"] == "7553"
    (event,) = result["events"]
    assert {argument["ref"] for argument in event["arguments"]} == {"E1", "T1"}
    assert not {event["id"], event["trigger"]["id"]} & {"E1", "T1"}


def test_absent_null_empty_and_predicted_entities(extract):
    raw = extract("Myc binds Ras.")
    assert [entity["given"] for entity in raw["entities"]] == [False, False]
    assert extract({"text": raw["text"], "entities": None}) == raw
    assert extract(raw) == raw
    assert extract({"text": raw["text"], "entities": []})["entities"] == []


def test_an_unknown_type_is_kept_with_one_warning(extract):
    row = {
        "text": "Myc binds Ras.",
        "entities": [protein("a", 0, 3, type="Gene"), protein("b", 10, 13)],
    }
    with pytest.warns(UserWarning, match="entity type Gene") as caught:
        results = extract([row, row])
    assert len(caught) == 1
    assert results[0]["entities"][0]["type"] == "Gene"
    assert outermost(results[0]) == ["binds(Theme=Myc, Theme2=Ras)"]


def test_a_long_document_is_covered_to_its_end(extract):
    text = f"{'We studied Myc.':<500}" * 2000 + tiny.NESTED
    result = extract(text)
    assert len(result["entities"]) == 2003
    assert outermost(result) == [NESTED]


def test_an_endless_generator_is_read_lazily(extract):
    results = extract({"id": number, "text": tiny.NESTED * 20} for number in count())
    assert [result["id"] for result in islice(results, 3)] == ["0", "1", "2"]


def test_options(extract):
    assert extract(tiny.NESTED, threshold=1)["events"] == []
    for options in ({"threshold": 0}, {"batch_size": 0}, {"event_type": "Binding"}):
        with pytest.raises(InputError):
            extract(tiny.NESTED, **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"device": "gpu"}, "device gpu"), ({"backend": "jax"}, "no backend")],
)
def test_a_wrong_way_to_run_is_refused(tiny_model, options, cause):
    with pytest.raises(InputError, match=cause):
        hf_bioevents.load(tiny_model, **options)


def test_other_folders_are_refused(tiny_encoder, tmp_path):
    for folder in (tiny_encoder, tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError, match="Cannot load the model"):
            hf_bioevents.load(folder)


def test_a_card_of_ones_own_is_kept(extract, tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    extract.save_pretrained(tmp_path)
    assert (tmp_path / "README.md").read_text() == "Mine."


def test_the_onnx_cache(tiny_model, extract, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))

    def fast():
        return hf_bioevents.load(tiny_model, device="cpu", backend="auto")

    first = fast()
    assert first.backend == "onnx"
    assert first.fingerprint != extract.fingerprint
    assert_same(first(tiny.NESTED), extract(tiny.NESTED), tolerance=0.02)
    (cached,) = tmp_path.rglob("*.onnx")
    written, graph = cached.stat().st_mtime_ns, cached.read_bytes()
    assert fast().fingerprint == first.fingerprint
    assert cached.stat().st_mtime_ns == written

    cached.write_bytes(graph[:100])
    assert fast()(tiny.NESTED) == first(tiny.NESTED)
    assert cached.read_bytes() == graph

    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").touch()
    with pytest.warns(UserWarning, match="not cached"):
        assert fast()(tiny.NESTED) == first(tiny.NESTED)
