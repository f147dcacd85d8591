import shutil
from collections import Counter
from dataclasses import replace

import pytest
import tiny
import torch
from transformers import AutoModel, AutoTokenizer, TrainingArguments, pipeline

import hf_bioevents
from hf_bioevents import InputError, KECIModel, KECIProcessor
from hf_bioevents.layers.graph import RelationalConvolution, SoftRelationConvolution
from hf_bioevents.models.keci.decoding import Prediction
from hf_bioevents.training.trainer import DocumentTrainer

CORPUS = tiny.make_relation_corpus(8)


@pytest.fixture(scope="module")
def relate(tiny_keci):
    return hf_bioevents.load(tiny_keci, device="cpu")


def build(folder, knowledge=tiny.KNOWLEDGE, **settings):
    parts = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    schema = KECIProcessor.learn_schema({"tiny": CORPUS})
    return KECIModel.from_encoder(*parts, knowledge, schema=schema, **tiny.SMALL_KECI, **settings)


def relations(result):
    text = {entity["id"]: entity["text"] for entity in result["entities"]}
    return [(text[r["head"]], r["type"], text[r["tail"]]) for r in result["relations"]]


def test_raw_text(relate):
    result = relate("Myc binds Ras. TNF does not induce Akt. We studied p53.")
    assert relations(result) == [("Myc", "Binding", "Ras"), ("TNF", "Positive_regulation", "Akt")]
    assert [entity["text"] for entity in result["entities"]] == ["Myc", "Ras", "TNF", "Akt", "p53"]


def test_given_entities_are_kept_and_related(relate):
    spans = [(0, 3), (10, 13), (15, 29)]
    entities = [{"type": "Protein", "start": start, "end": end} for start, end in spans]
    result = relate({"text": "Myc binds Ras. We studied p53 and Akt.", "entities": entities})
    assert [(entity["start"], entity["end"]) for entity in result["entities"]] == spans
    assert relations(result) == [("Myc", "Binding", "Ras")]


def test_an_entity_carries_the_concept_that_it_attended_to(relate):
    document = hf_bioevents.Document("Src binds Ras.", raw=True)
    (example,) = relate.processor.encode(document)
    src, both, ras = (example.spans[span] for span in [(0, 0), (0, 2), (2, 2)])
    guesses = Prediction(dict.fromkeys([src, both, ras], (1, 0.9)), {src: (0, 0.7), ras: (-1, 0.6)})
    entities = relate.processor.decode(document, [example], [guesses]).entities
    assert [entity.text for entity in entities] == ["Src", "Src binds Ras", "Ras"]
    assert [(k.database, k.identifier, k.score) for k in entities[0].links] == [
        ("GENE", "Src", 0.7)
    ]
    assert entities[2].links == ()


def test_a_concept_unseen_in_training_is_encoded_once(relate):
    calls = []
    encoder = relate.model.fusion.definitions.encoder
    with encoder.register_forward_hook(lambda *_: calls.append(1)):
        batch = relate.processor.collate(relate.processor.encode(hf_bioevents.Document("Src")))
        attention = relate.model(**batch).attention[0, 0]
        relate.model(**batch)
    assert len(calls) == 1
    assert (attention[:2] > 0).all()
    assert not attention[2:].any()


def test_text_without_concepts_and_long_text(relate):
    assert relate("We saw.")["relations"] == []
    assert relations(relate("we saw and " * 700 + ". Myc binds Ras."))[-1] == (
        "Myc",
        "Binding",
        "Ras",
    )


@pytest.mark.parametrize(
    "settings",
    [{}, {"use_knowledge": False}, {"use_span_gcn": False}, {"use_pair_context": False}],
    ids=str,
)
def test_each_variant_trains_its_weights_but_not_the_definition_encoder(tiny_encoder, settings):
    model = build(tiny_encoder, **settings).train()
    processor = model.get_processor()
    examples = [e for document in CORPUS for e in processor.encode_gold(document, Counter())]
    model(**processor.collate(examples)).loss.backward()
    for name, parameter in model.named_parameters():
        if "definitions" in name:
            assert parameter.grad is None
        else:
            assert parameter.grad.isfinite().all(), name
            assert parameter.grad.any() or name.endswith("bias"), name
    assert not any(m.training for name, m in model.named_modules() if "definitions" in name)


def test_a_symmetric_relation_is_learnt_both_ways_and_given_once(tiny_encoder):
    processor = build(tiny_encoder, symmetric=True).get_processor()
    document = next(document for document in CORPUS if document.relations)
    examples = processor.encode_gold(document, Counter())
    assert sum(len(example.relations) for example in examples) == 2 * len(document.relations)
    perfect = [Prediction({}, {}, {k: (t, 1) for k, t in e.relations.items()}) for e in examples]
    found = processor.decode(document, examples, perfect).relations
    assert [(r.head, r.tail) for r in found] == [(r.head, r.tail) for r in document.relations]


def test_the_graph_layers_follow_their_formulas():
    torch.manual_seed(0)
    layer, nodes = RelationalConvolution(4, 2, bases=3), torch.randn(3, 4)

    def by(relation, node):
        return layer.mix.weight[relation] @ layer.bases(nodes[node]).view(3, 4)

    found = layer(nodes, torch.tensor([[1, 0, 0], [2, 0, 0], [2, 0, 1]]))
    total = layer.own(nodes[0]) + (by(0, 1) + by(0, 2)) / 2 + by(1, 2)
    torch.testing.assert_close(found[0], total.relu())

    layer, chances = SoftRelationConvolution(4, 1), torch.zeros(1, 3, 3, 1)
    chances[0, 0, 1] = 0.5
    ahead, back = 0.5 * layer.message(nodes).view(3, 2, 4).transpose(0, 1)
    heard = torch.zeros(3, 8)
    heard[0, :4], heard[1, 4:] = ahead[1], back[0]
    torch.testing.assert_close(layer(nodes[None], chances)[0], nodes + layer.update(heard.relu()))


def test_licensed_content_is_not_pushed_unasked(tiny_encoder, tmp_path):
    build(tiny_encoder, replace(tiny.KNOWLEDGE, licensed=True)).save_pretrained(tmp_path / "m")
    loaded = hf_bioevents.load(tmp_path / "m")
    args = TrainingArguments(tmp_path / "t", push_to_hub=True, use_cpu=True, eval_strategy="no")
    for push in (
        lambda: loaded.push_to_hub("user/m"),
        lambda: loaded.model.save_pretrained(tmp_path / "again", push_to_hub=True),
        lambda: DocumentTrainer(loaded.model, args, [[]], []),
    ):
        with pytest.raises(InputError, match="allow_licensed"):
            push()
    assert loaded.model.check_publishable(allow_licensed=True) is None


def test_a_damaged_or_swapped_knowledge_file_is_named(tiny_keci, tmp_path):
    shutil.copytree(tiny_keci, tmp_path, dirs_exist_ok=True)
    path = tmp_path / "knowledge/concepts.jsonl"
    first, second, *rest = path.read_text().splitlines(keepends=True)
    path.write_text("".join([first, "{broken\n", *rest]))
    with pytest.raises(InputError, match=r"concepts\.jsonl:2"):
        hf_bioevents.load(tmp_path)
    path.write_text("".join([second, first, *rest]))
    with pytest.raises(InputError, match="not the knowledge base that the model was trained with"):
        hf_bioevents.load(tmp_path)


def test_without_a_model_the_pipeline_names_the_training_command():
    with pytest.raises(InputError, match="bioevents train keci-ade"):
        pipeline("bio-relation-extraction")


def test_the_command_runs_it(cli, tiny_keci):
    result = cli("extract", "--model", tiny_keci, "--text", "Myc binds Ras.")
    assert result.code == 0
    assert "Binding" in result.out
