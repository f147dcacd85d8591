import json
from collections import Counter

import numpy as np
import pytest
import tiny
import torch
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel, pipeline

import hf_bioevents
from hf_bioevents import Document, GMAMModel, GMAMProcessor, InputError, to_dict
from hf_bioevents.layers.mixing import StateCache
from hf_bioevents.models.gmam import modeling
from hf_bioevents.models.gmam.attention import GatedAttention
from hf_bioevents.models.gmam.configuration import ATTENTIONS
from hf_bioevents.models.gmam.decoding import best_spans
from hf_bioevents.models.gmam.distance import distance_features, trigger_weights
from hf_bioevents.text.document import Fragment, Query, Subject

CORPUS = tiny.make_subject_corpus(8)
EXPRESSION = "Gene_expression"


@pytest.fixture(scope="module")
def ask(tiny_gmam):
    return hf_bioevents.load(tiny_gmam, device="cpu")


def build(folder, encoder=None, **settings):
    parts = encoder or AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    schema = GMAMProcessor.learn_schema({"tiny": CORPUS})
    return GMAMModel.from_encoder(*parts, schema=schema, **tiny.SMALL_GMAM | settings).eval()


def tags_for(model, *documents):
    processor = model.get_processor()
    examples = [example for document in documents for example in processor.encode(document)]
    return model(**processor.collate(examples)).tags


def subjects(result):
    return [(subject["event_type"], subject["text"]) for subject in result["subjects"]]


def test_a_type_gives_all_of_its_subjects_or_none(ask):
    text = "We saw expression of Myc and Ras."
    result = ask(text, event_type=EXPRESSION)
    assert [(s["start"], s["end"]) for s in result["subjects"]] == [(21, 24), (29, 32)]
    assert result["queries"] == [{"event_type": EXPRESSION, "triggers": []}]
    assert ask({"text": text, "event_type": EXPRESSION}) == result
    assert ask(text, event_type="Binding")["subjects"] == []
    assert ask(text, event_type="Negative_regulation")["subjects"] == []  # It never had one.
    assert ask("", event_type=EXPRESSION)["subjects"] == []


def test_without_a_type_every_type_is_tried(ask):
    text = "Akt binds TNF. We saw expression of Myc and Ras."
    assert subjects(ask(text)) == [("Binding", "Akt"), (EXPRESSION, "Myc"), (EXPRESSION, "Ras")]
    assert subjects(ask({"text": text, "event_type": "Binding"})) == [("Binding", "Akt")]


def test_an_unknown_type_gets_the_known_ones(ask, cli, tiny_gmam):
    with pytest.raises(InputError, match=r"'binding'; it knows Binding, .*Gene_expression"):
        ask("Akt binds TNF.", event_type="binding")
    with pytest.warns(UserWarning, match="'Death'; it knows Binding"):
        assert (
            ask({"text": "Akt binds TNF.", "queries": [{"event_type": "Death"}]})["subjects"] == []
        )
    result = cli("extract", "--model", tiny_gmam, "--text", "Akt", "--event-type", "Death")
    assert result.code == 1
    assert "it knows Binding" in result.err


def test_the_command_runs_it_and_scores_it(cli, tiny_gmam, tmp_path):
    extract = ["extract", "--model", tiny_gmam]
    result = cli(*extract, "--text", "Akt binds TNF.", "--event-type", "Binding")
    assert "Subject: Akt" in result.out
    gold, found = tmp_path / "gold.jsonl", tmp_path / "found.jsonl"
    documents = tiny.make_subject_corpus(9, seed=3, sentences=1)
    gold.write_text("".join(json.dumps(to_dict(document)) + "\n" for document in documents))
    assert cli(*extract, gold, "--output", found).code == 0
    scores = json.loads(cli("evaluate", gold, found, "--subjects", "--json").out)
    assert scores["gold"] == sum(len(document.subjects) for document in documents)
    assert scores["f1"] > 0.9
    assert "All subjects" in cli("evaluate", gold, found, "--subjects").out
    assert "add --subjects" in cli("evaluate", gold, found).err


def test_long_text_is_covered_to_its_end(ask):
    text = "We studied p53. " * 1500 + "Akt binds TNF."
    assert len(ask.processor.encode(Document(text))) > 1
    last = ask(text, event_type="Binding")["subjects"][-1]
    assert (last["start"], last["text"]) == (len(text) - 14, "Akt")


@pytest.mark.parametrize("unit", ["sentence", "clause"])
def test_gold_tags_decode_to_exact_offsets_in_mixed_scripts(tiny_encoder, unit):
    names = ["*ST九龙", "深天马Ａ", "TCL集团", "𠮷野家", "网"]
    text = "　🧬快讯：" + "（６００５５５）重组失败！ ".join(names * 60) + "。"
    spans = [(i, i + len(n)) for n in names for i in range(len(text)) if text.startswith(n, i)]
    gold = tuple(Subject("Binding", a, b, text[a:b], 1.0) for a, b in sorted(spans))
    document = Document(text, subjects=gold, queries=(Query("Binding"),))
    processor, tally = build(tiny_encoder, unit=unit).get_processor(), Counter()
    examples = processor.encode_gold(document, tally)
    batches = (processor.collate([example])["labels"]["tags"] for example in examples)
    perfect = [[best_spans(np.eye(5)[row]) for row in tags] for tags in batches]
    assert processor.decode(document, examples, perfect).subjects == gold
    assert tally == {"subjects": 300}


def test_gold_that_cannot_be_tagged_is_counted(tiny_encoder):
    spans = [(0, 3), (0, 9), (10, 12)]
    gold = tuple(Subject("Binding", a, b, "Akt binds TNF."[a:b]) for a, b in spans)
    tally = Counter()
    build(tiny_encoder).get_processor().encode_gold(
        Document("Akt binds TNF.", subjects=gold), tally
    )
    assert sorted(tally.values()) == [1, 1, 3]


def test_the_best_of_overlapping_spans_wins():
    # Columns: outside, single, begin, inside, end.
    chances = np.array([[0, 0.3, 0.7, 0, 0], [0, 0, 0, 0.6, 0.4], [0.1, 0, 0, 0, 0.9]])
    assert best_spans(chances) == [(0, 2, 0.6)]


def test_clauses_are_the_units_of_a_headline(tiny_encoder):
    processor = build(tiny_encoder, unit="clause").get_processor()
    (example,) = processor.encode(Document("甲跌1.5% 乙涨，丙停。A b"))
    assert example.units == [[0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3]]


@pytest.mark.parametrize(
    "settings",
    [
        *({"attention": name} for name in ATTENTIONS),
        {"unit": "clause", "tagger_reads_states": False},
        {"freeze_encoder": False},
    ],
    ids=str,
)
def test_each_variant_trains_its_weights(tiny_encoder, settings):
    model = build(tiny_encoder, **settings).train()
    processor = model.get_processor()
    examples = [e for document in CORPUS for e in processor.encode_gold(document, Counter())]
    model(**processor.collate(examples)).loss.backward()
    frozen = settings.get("freeze_encoder", True)
    for name, parameter in model.named_parameters():
        if frozen and name.startswith("encoder."):
            assert parameter.grad is None
        else:
            assert parameter.grad.isfinite().all(), name
            assert parameter.grad.any() or name.endswith("bias"), name
    assert model.encoder.training != frozen


@pytest.mark.parametrize("attention", ATTENTIONS)
def test_only_the_gated_attention_reads_other_sentences(tiny_encoder, attention):
    model = build(tiny_encoder, attention=attention)
    one, other = (
        tags_for(model, Document(f"Akt binds TNF. {end}")) for end in ("We saw.", "Myc a.")
    )
    assert torch.allclose(one[0], other[0], atol=1e-6) == (attention != "gated")


def test_questions_in_groups_give_the_same_answers(tiny_encoder, monkeypatch):
    model = build(tiny_encoder)
    together = tags_for(model, *CORPUS)
    monkeypatch.setattr(modeling, "_WORDS_AT_ONCE", 1)
    torch.testing.assert_close(tags_for(model, *CORPUS), together)


def test_the_gate_follows_its_formula():
    torch.manual_seed(0)
    layer, h = GatedAttention(hf_bioevents.GMAMConfig(gru_size=2)), torch.randn(1, 4, 4)

    def attend(part, vectors, bias):
        return (vectors @ part.weight.weight @ vectors.T + bias).tanh().softmax(-1) @ vectors

    found = layer(h, torch.tensor([[0, 0, 1, -1]]), torch.tensor([0]))[0, :3]
    words = h[0, :3]
    units = torch.stack([torch.cat([words[1, :2], words[0, 2:]]), words[2]])
    sh = attend(layer.sentence, words, 0)
    dh = attend(layer.document, units, layer.document.bias.weight)[[0, 0, 1]]
    gate = layer.gate(torch.cat([sh, dh], -1)).sigmoid()
    torch.testing.assert_close(found, gate * sh + (1 - gate) * dh)


def test_a_given_trigger_sets_the_distance(tiny_encoder):
    mask, marked = torch.ones(1, 5, dtype=torch.bool), torch.tensor([[0, 1, 0, 0, 0]]).bool()
    distance = distance_features(trigger_weights(marked), mask)[0, :, 0]
    torch.testing.assert_close(distance, (torch.arange(-1, 4) / 4).tanh())

    model = build(tiny_encoder)
    given, located = (
        Document("Akt binds TNF.", queries=(Query("Binding", triggers),))
        for triggers in ((Fragment(4, 9),), ())
    )
    before = tags_for(model, given), tags_for(model, located)
    torch.nn.init.normal_(model.locator.types.weight)
    assert torch.equal(tags_for(model, given), before[0])
    assert not torch.allclose(tags_for(model, located), before[1])


def test_only_the_first_layers_are_kept_with_their_weights(tiny_encoder, tmp_path):
    encoder = BertModel(BertConfig.from_pretrained(tiny_encoder, num_hidden_layers=3)).eval()
    model = build(tiny_encoder, encoder, encoder_layers=2)
    batch = model.get_processor().collate(model.get_processor().encode(Document(tiny.NESTED)))
    states = encoder(batch["input_ids"], output_hidden_states=True).hidden_states
    torch.testing.assert_close(model.read_pieces(batch), sum(states[:3]) / 3)
    model.save_pretrained(tmp_path)
    assert len(AutoModel.from_pretrained(tmp_path).encoder.encoder.layer) == 2
    with pytest.raises(InputError, match="the encoder has 3"):
        build(tiny_encoder, encoder, encoder_layers=4)


def test_onnx_follows_the_mix_of_layers(tiny_encoder):
    model = build(tiny_encoder)
    batch = model.get_processor().collate(model.get_processor().encode(Document(tiny.NESTED)))
    for scale in (1.0, -3.0):  # The second must not get the first one's cached graph.
        torch.nn.init.constant_(model.layer_mix.scale, scale)
        pipe = hf_bioevents.SubjectExtractionPipeline(model, backend="onnx", device="cpu")
        with torch.no_grad():
            found, expected = pipe._run_encoder(batch), model.read_pieces(batch)
        torch.testing.assert_close(found, expected, atol=0.05, rtol=0)


@pytest.mark.parametrize(("limit", "reads_again"), [(10**9, False), (0, True)])
def test_the_cache_spares_the_frozen_encoder_within_its_limit(tiny_encoder, limit, reads_again):
    model, calls = build(tiny_encoder), []
    plain, model.state_cache = tags_for(model, *CORPUS), StateCache(limit)
    tags_for(model, *CORPUS)
    with model.encoder.register_forward_hook(lambda *_: calls.append(1)):
        torch.testing.assert_close(tags_for(model, *CORPUS), plain, atol=1e-3, rtol=0)
    assert bool(calls) == reads_again


def test_a_wrong_setting_and_a_missing_model_get_messages(cli):
    assert "choose none, plain" in cli("train", "gmam-mlee", "--config", "attention=gate").err
    with pytest.raises(InputError, match="bioevents train gmam-mlee"):
        pipeline("event-subject-extraction")
