import itertools
import json
from collections import Counter
from dataclasses import replace

import pytest
import tiny
import torch
from results import assert_same
from transformers import AutoModel, AutoTokenizer, TrainingArguments, pipeline

import hf_bioevents
from hf_bioevents import Document, InputError, MultiTaskRelationModel, MultiTaskRelationProcessor
from hf_bioevents.formats.standoff import write_brat
from hf_bioevents.models.multitask.variants import VARIANTS
from hf_bioevents.text.document import Entity, Fragment
from hf_bioevents.training.recipe import Recipe
from hf_bioevents.training.run import train
from hf_bioevents.training.sampler import MixingSampler
from hf_bioevents.training.trainer import DocumentTrainer
from hf_bioevents.training.word_vectors import choose_words, read_vectors

CORPORA = {name: tiny.make_relation_corpus(8, seed) for seed, name in enumerate("abc")}
WORDS = ["binds", "and", "we", "saw", "."]


@pytest.fixture(scope="module")
def classify(tiny_multitask):
    return hf_bioevents.load(tiny_multitask, device="cpu")


def build(encoder=None, **settings):
    settings |= tiny.SMALL_MULTITASK | {"schema": MultiTaskRelationProcessor.learn_schema(CORPORA)}
    if encoder is None:
        return MultiTaskRelationModel.from_word_vectors(WORDS, torch.randn(5, 16), **settings)
    parts = AutoModel.from_pretrained(encoder), AutoTokenizer.from_pretrained(encoder)
    return MultiTaskRelationModel.from_encoder(*parts, **settings)


def gold(model, corpus):
    documents = list(CORPORA.values())[corpus]
    return [e for d in documents for e in model.get_processor().encode_gold(d, Counter(), corpus)]


def marked(text, type_="Protein"):
    spans = [(text.index(name), len(name)) for name in tiny.PROTEINS if name in text]
    entities = [{"type": type_, "start": at, "end": at + size} for at, size in sorted(spans)]
    return {"text": text, "entities": entities}


def relations(result):
    text = {entity["id"]: entity["text"] for entity in result["entities"]}
    return [(text[r["head"]], r["type"], text[r["tail"]]) for r in result["relations"]]


def test_each_task_gives_its_own_classes_and_directions(classify):
    text = "Myc binds Ras. TNF does not induce Akt. We saw expression of p53 and VEGF."
    expected = [("Myc", "Binding", "Ras"), ("TNF", "Positive_regulation", "Akt")]
    assert relations(classify(marked(text))) == expected
    assert relations(classify(marked(text, "Gene"), task="genes")) == [("Ras", "Bound_by", "Myc")]
    with pytest.raises(InputError, match="no task 'drugs'; choose from proteins, genes"):
        classify(marked(text), task="drugs")


def test_attention_weights_come_on_request(classify):
    item = marked("Myc binds Ras.")
    assert classify(item)["relations"][0]["attention"] == []
    weights = classify(item, return_attention=True)["relations"][0]["attention"]
    assert [weight["task"] for weight in weights] == ["proteins", "genes"]
    assert sum(weight["weight"] for weight in weights) == pytest.approx(1, abs=1e-5)
    with pytest.raises(InputError, match="Only Att-MAM's main task"):
        classify(item, task="genes", return_attention=True)


def test_fewer_than_two_entities_give_no_relations(tiny_multitask):
    classify = hf_bioevents.load(tiny_multitask)
    for text in ("It binds it.", "Myc binds it.", "Myc binds. Ras binds."):
        result = classify(marked(text))
        assert (len(result["entities"]), result["relations"]) == (len(marked(text)["entities"]), [])
    with pytest.warns(UserWarning, match="finds no entities"):
        assert classify("Myc binds Ras.")["relations"] == []


def test_the_command_runs_it(cli, tiny_multitask, tmp_path):
    (path := tmp_path / "in.jsonl").write_text(json.dumps(marked("Myc binds Ras.")))
    extract = ["extract", "--model", tiny_multitask, path]
    assert "Binding" in cli(*extract, "--given-entities").out
    assert "Bound_by" in cli(*extract, "--given-entities", "--task", "genes").out
    assert "add --given-entities" in cli(*extract).err


@pytest.mark.parametrize(
    ("variant", "main", "second", "heads"),
    [
        ("stm", {"private_0"}, None, 1),
        ("gem", {"shared"}, {"shared"}, 1),
        ("fsm", {"shared"}, {"shared"}, 3),
        ("spm", {"private_0", "shared"}, {"private_1", "shared"}, 3),
        ("mam", {"private_0", "shared_1", "shared_2"}, {"private_1", "shared_1"}, 3),
        ("att-mam", {"private_0", "shared_1", "shared_2"}, {"private_1", "shared_1"}, 3),
    ],
)
def test_a_task_runs_only_the_encoders_that_it_reads(variant, main, second, heads):
    model, ran = build(variant=variant), set()
    for name, lstm in model.lstms.items():
        lstm.register_forward_hook(lambda *_, name=name: ran.add(name))
    pipe = hf_bioevents.RelationClassificationPipeline(model, device="cpu")
    for task, expected in (("a", main), ("b", second))[: 1 + bool(second)]:
        ran.clear()
        pipe(marked("Myc binds Ras."), task=task)
        assert ran == expected
    assert len(model.heads) == heads
    assert bool(gold(model, 1)) == bool(second)


@pytest.mark.parametrize("variant", VARIANTS[2:])
def test_a_step_leaves_the_other_tasks_weights_as_they_were(variant, tmp_path):
    model = build(variant=variant)
    args = TrainingArguments(
        tmp_path, use_cpu=True, optim="rmsprop", weight_decay=0.1, num_train_epochs=1,
        save_strategy="no", remove_unused_columns=False, disable_tqdm=True,
    )  # fmt: skip
    examples = [gold(model, corpus) for corpus in range(3)]
    trainer = DocumentTrainer(model, args, examples, [], Recipe("multitask_relation"))
    steps = []  # Before each step: its tasks and the weights.

    def note(_, args, batch):
        weights = {name: weight.clone() for name, weight in model.state_dict().items()}
        steps.append((set(batch["pairs"][:, 2].tolist()), weights))

    model.register_forward_pre_hook(note, with_kwargs=True)
    trainer.train()
    assert {frozenset(tasks) for tasks, _ in steps} == {frozenset([task]) for task in range(3)}
    for ((task,), before), (_, after) in itertools.pairwise(steps):
        changed = {".".join(k.split(".")[:2]) for k in before if not before[k].equal(after[k])}
        own = {f"heads.{task}", *(f"lstms.{name}" for name in model.schema.tasks[task].encoders)}
        assert {name for name in changed if name.startswith(("heads", "lstms"))} == own


def test_each_auxiliarys_share_of_an_epoch_is_capped():
    lengths = [[5] * 10, [7] * 100, [6] * 3]
    order = list(MixingSampler(lengths, [0.5, 2], 9, 4, 0, lambda: 0, separate=True))
    tasks = [(index >= 10) + (index >= 110) for index in order]
    assert Counter(tasks) == {0: 12, 1: 8, 2: 4}
    assert all(len(set(tasks[start : start + 4])) == 1 for start in range(0, 24, 4))
    assert set(range(10)) <= set(order)


def test_overlapping_and_discontinuous_entities_have_their_own_distances():
    text = "myosin heavy and light chains bind actin"
    entities = (
        Entity("T1", "Protein", 0, 29, text[:29], fragments=(Fragment(0, 12), Fragment(23, 29))),
        Entity("T2", "Protein", 0, 29, text[:29], fragments=(Fragment(0, 6), Fragment(17, 29))),
        Entity("T3", "Protein", 35, 38, "act"),
    )
    processor = build(blind_entities=False).get_processor()
    examples = processor.encode(Document(text, entities=entities))
    assert [(e.first.id, e.second.id) for e in examples] == [
        ("T1", "T2"),
        ("T1", "T3"),
        ("T2", "T3"),
    ]
    assert abs(examples[0].features[:, 1]).tolist() == [0, 0, 1, 1, 0, 1, 2, 3]
    assert abs(examples[0].features[:, 2]).tolist() == [0, 1, 1, 0, 0, 1, 2, 3]
    assert examples[1].features[:, 2].tolist() == [-6, -5, -4, -3, -2, -1, 0, 1]


def test_markers_hide_the_names_and_their_length():
    model = build().eval()

    def chances(one, other):
        text = f"{one} binds {other}"
        spans = (0, len(one)), (len(text) - len(other), len(text))
        entities = [Entity(f"T{a}", "Protein", a, b, text[a:b]) for a, b in spans]
        processor = model.get_processor()
        return model(**processor.collate(processor.encode(Document(text, None, entities))))[0]

    torch.testing.assert_close(chances("we", "saw"), chances("IL-2 and we", "x"))


@pytest.mark.parametrize("with_encoder", [False, True])
def test_entities_far_apart_both_stay_in_view(tiny_encoder, with_encoder):
    text = "Myc binds " + "qqqqq " * 3000 + "saw Ras and " + "zzzzz " * 500
    model = build(tiny_encoder if with_encoder else None)
    processor = model.get_processor()
    (example,) = processor.encode(hf_bioevents.from_dict(marked(text)))
    seen = [text[start:end] for start, end in example.window.words]
    assert len(seen) <= 128
    assert [word for word in seen if len(set(word)) > 1] == ["Myc", "binds", "saw", "Ras", "and"]
    assert [seen[row] for row in (example.features[:, 1:3] == 0).nonzero()[0]] == ["Myc", "Ras"]
    assert model(**processor.collate([example])).probabilities.isfinite().all()


def test_every_pair_of_a_hundred_entities_is_scored_and_too_many_are_refused(classify):
    def listing(count):
        spans = [{"type": "Protein", "start": 5 * n, "end": 5 * n + 3} for n in range(count)]
        return {"text": "Myc, " * count, "entities": spans}

    assert len(classify.processor.encode(hf_bioevents.from_dict(listing(100)))) == 4950
    with pytest.raises(InputError, match=r"301 entities.*the limit is 300"):
        classify(listing(301))


def test_a_hub_encoder_trains_stops_early_and_loads(tiny_encoder, tmp_path):
    main, other = tiny.write_tasks(tmp_path)
    flags = tiny.train_flags(main, tiny_encoder, tmp_path / "out", 40, tiny.SMALL_MULTITASK)
    flags += ["--auxiliary", str(other), "--patience", "3", "--per_device_train_batch_size", "8"]
    assert train(["att-mam-aimed", *flags])["Validation relation F1"] > 0.9
    states = [json.loads(p.read_text()) for p in tmp_path.glob("out/*/trainer_state.json")]
    assert max(state["epoch"] for state in states) < 40
    item = marked("Myc binds Ras. We saw expression of p53 and VEGF.")
    result = hf_bioevents.load(tmp_path / "out", device="cpu")(item)
    assert relations(result) == [("Myc", "Related", "Ras")]
    assert_same(hf_bioevents.load(tmp_path / "out", backend="onnx")(item), result, 0.05)


def test_a_test_document_of_any_task_is_in_no_tasks_training(cli, tmp_path):
    one, other, *rest = tiny.make_relation_corpus(30)
    for folder, documents in {
        "a/train": [*rest[:14], replace(other, id="copy")],
        "a/test": [one],
        "b/train": [*rest[14:], replace(one, id="copy")],
        "b/test": [other],
    }.items():
        for document in documents:
            write_brat(document, tmp_path / folder)
    flags = tiny.train_flags(tmp_path / "a", "word2vec", tmp_path / "out", 1, tiny.SMALL_MULTITASK)
    result = cli("train", "att-mam-aimed", *flags, "--auxiliary", tmp_path / "b")
    assert result.code == 0
    assert result.err.count("dropped 1 that are in a held-out split") == 2


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin", "vectors.bin.gz"])
def test_a_users_word2vec_file(tmp_path, name):
    vectors = pytest.importorskip("gensim.models").KeyedVectors(2)
    vectors.add_vectors(
        ["the", "Binds", "binds", "rare", "α"], [[0, 1], [2, 0], [9, 9], [1, 1], [4, 2]]
    )
    vectors.save_word2vec_format(str(tmp_path / name), binary=".bin" in name)
    words, rows = choose_words(read_vectors(tmp_path / name), [["α", "binds", "x"]], 3)
    assert words == ["binds", "α", "the"]
    expected = torch.tensor([[0.0, -1], [2, 1], [-2, 0]])
    torch.testing.assert_close(rows / rows[1, 1], expected)

    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:25])
    with pytest.raises(InputError, match="no whole word2vec file"):
        read_vectors(tmp_path / name)


def test_without_a_model_the_pipeline_names_the_training_command():
    with pytest.raises(InputError, match="bioevents train att-mam-aimed"):
        pipeline("bio-relation-classification")
