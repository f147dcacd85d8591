from collections import Counter
from dataclasses import replace

import pytest
import tiny
import torch
from transformers import AutoModel, AutoTokenizer, BertConfig, DistilBertConfig, ElectraConfig

from hf_bioevents import CPJEConfig, CPJEModel, CPJEProcessor, InputError
from hf_bioevents.models.cpje.assembly import assemble
from hf_bioevents.models.cpje.consistency import unify_entity_types
from hf_bioevents.models.cpje.graph import Edge, Graph, Node
from hf_bioevents.models.cpje.mentions import GIVEN, TRIGGER, decode_entities, decode_triggers
from hf_bioevents.models.cpje.schema import Schema
from hf_bioevents.scoring.events import score_events
from hf_bioevents.text.document import Argument, Document, Entity
from hf_bioevents.text.syntax import Parse

CORPUS = tiny.make_corpus(12)
SAVED_SCHEMA = CPJEProcessor.learn_schema({"tiny": CORPUS})
SCHEMA = Schema(SAVED_SCHEMA)
PAPER = {
    "use_gcn": True,
    "use_pos_tags": True,
    "use_attention": True,
    "fusion": "lstm",
    "loss": "dice",
}


def build(folder, encoder=None, **settings):
    encoder = encoder or AutoModel.from_pretrained(folder)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    return CPJEModel.from_encoder(encoder, tokenizer, schema=SAVED_SCHEMA, **tiny.SMALL, **settings)


def gold_batch(extract):
    """With a chain for a tree."""
    examples = [e for doc in CORPUS for e in extract.processor.encode_gold(doc, Counter())]
    sizes = [len(example.window.words) for example in examples]
    parses = [Parse([1] * size, list(range(-1, size - 1))) for size in sizes]
    return extract.processor.collate(
        [replace(example, parse=parse) for example, parse in zip(examples, parses, strict=True)]
    )


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"use_bilstm": False},
        {"use_gcn": False},
        {"use_trigger_probabilities": False},
        {"loss": "cross_entropy"},
        {"pair_classifier": "linear"},
    ],
    ids=str,
)
def test_the_papers_model_and_its_ablations_train_every_weight(tiny_encoder, extract, change):
    model, batch = build(tiny_encoder, **PAPER | change).train(), gold_batch(extract)
    model(**batch).loss.backward()
    for name, parameter in model.named_parameters():
        assert parameter.grad.isfinite().all(), name
        assert parameter.grad.any(), name
    if change:
        assert model.config.departures() != build(tiny_encoder, **PAPER).config.departures()


@pytest.mark.parametrize(
    "config",
    [
        DistilBertConfig(vocab_size=200, dim=16, hidden_dim=16, n_layers=1, n_heads=2),
        ElectraConfig(vocab_size=200, embedding_size=8, hidden_size=16, num_hidden_layers=1),
    ],
    ids=lambda config: config.model_type,
)
def test_other_encoders_save_and_load(tiny_encoder, extract, tmp_path, config):
    model, batch = build(tiny_encoder, AutoModel.from_config(config)).eval(), gold_batch(extract)
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded(**batch).loss, model(**batch).loss)
    assert loaded.get_processor().tokenizer.vocab == extract.tokenizer.vocab


def test_training_works_under_autocast_and_without_annotations(tiny_encoder, extract):
    model = build(tiny_encoder, **PAPER).train()
    with torch.autocast("cpu", torch.bfloat16):
        assert model(**gold_batch(extract)).loss.isfinite()
    model = build(tiny_encoder).train()
    bare = model.get_processor().encode_gold(Document("Nothing here."), Counter())
    assert model(**model.get_processor().collate(bare)).loss.isfinite()


def test_a_wrong_choice_is_refused():
    with pytest.raises(InputError, match="cross_entropy or dice"):
        CPJEConfig(loss="focal")


def test_gold_survives_encoding(extract):
    decoded = [extract.processor.reencode(document, Counter()) for document in CORPUS]
    scores = score_events(CORPUS, decoded, strict=True)
    assert scores["f1"] == scores["modifiers"]["f1"] == 1


def test_unusable_gold_is_counted_with_its_reason(extract):
    document = next(d for d in CORPUS if d.events and d.entities[-1].start > d.text.index("."))
    first = next(event for event in document.events if event.trigger.end < document.text.index("."))
    far = replace(first, id="E99", arguments=(Argument("Theme", document.entities[-1].id),))
    odd = replace(first, id="E98", type="Unheard_of")
    tally = Counter()
    extract.processor.encode_gold(replace(document, events=(*document.events, far, odd)), tally)
    assert tally["events: an argument lies in another sentence"] == 1
    assert tally["events: a type not seen in training"] == 1


def test_mlee_validation_survives_tags_and_assembly(mlee, bundled):
    schema = CPJEProcessor.learn_schema({"mlee": mlee["train"]})
    config = CPJEConfig(encoder_config=BertConfig(), schema=schema)
    processor = CPJEProcessor(config, bundled.tokenizer)
    types, labels = range(len(processor.schema.types)), processor.schema.trigger_labels
    label_types = torch.tensor([[type_ in label for type_ in types] for label in labels])
    for document in mlee["validation"]:
        for example in processor.encode_gold(document, Counter()):
            tags = torch.eye(2 * len(labels) + 1)[example.tags][None]
            nodes, _ = decode_triggers(tags, tags.sum(-1) > 0, label_types, 0.5)
            expected = [list(node[:4]) for node in example.graph.nodes if node.kind == TRIGGER]
            assert nodes[:, 1:].tolist() == sorted(expected)
    decoded = [processor.reencode(document, Counter()) for document in mlee["validation"]]
    assert score_events(mlee["validation"], decoded)["f1"] >= 0.93


def test_entities_nest_but_do_not_cross():
    probabilities = torch.zeros(1, 5, 3, 3)
    for first, width, type_, score in [
        (0, 2, 1, 0.9),
        (0, 0, 2, 0.8),
        (2, 1, 1, 0.7),
        (4, 0, 1, 0.2),
    ]:
        probabilities[0, first, width, type_] = score
    nodes, _ = decode_entities(probabilities, torch.tensor(True), 0.4)
    assert nodes[:, 1:4].tolist() == [[0, 0, 2], [0, 2, 1]]


def test_a_name_and_its_abbreviation_vote_on_one_type():
    text = "nitric oxide (NO), no and NO"
    found = [(0, 12, "Drug", 0.9, False), (14, 16, "Gene", 0.6, False), (19, 21, "Cell", 1, True)]
    found.append((26, 28, "Drug", 0.6, False))
    entities = [Entity(f"T{a}", t, a, b, text[a:b], given, s) for a, b, t, s, given in found]
    unified = unify_entity_types(Document(text, entities=tuple(entities))).entities
    assert [(e.type, e.score) for e in unified] == [
        ("Drug", 0.9),
        ("Drug", 0.5),
        ("Cell", 1),
        ("Drug", 0.6),
    ]


def graph_of(kinds, edges, together=0.0):
    """Each kind is "Protein" or an event type, and each edge (trigger, filler, role, score)."""
    nodes = [
        Node(at, at, SCHEMA.event_ids.get(kind, 1), TRIGGER if kind in SCHEMA.event_ids else GIVEN)
        for at, kind in enumerate(kinds)
    ]
    pairs = {(t, a, b): together for t, a, *_ in edges for u, b, *_ in edges if t == u and a < b}
    return Graph(nodes, [Edge(t, f, SCHEMA.role_ids[r], s) for t, f, r, s in edges], pairs)


def fillers(events):
    return sorted((e.trigger, *(edge.filler for edge, _ in e.arguments)) for e in events)


def test_the_score_is_the_product_of_the_parts():
    kinds = ["Protein", "Protein", "Gene_expression", "Positive_regulation"]
    edges = [(2, 0, "Theme", 0.9), (3, 2, "Theme", 0.8), (3, 1, "Cause", 0.7)]
    inner, outer = assemble(graph_of(kinds, edges, together=0.95), SCHEMA, 0.3, 64)
    assert inner.score == pytest.approx(0.9)
    assert outer.score == pytest.approx(0.9 * 0.8 * 0.7 * 0.95)
    assert outer.arguments[1][1] is inner


def test_a_cycle_loses_its_weakest_edge():
    kinds = ["Protein", "Protein", "Positive_regulation", "Positive_regulation"]
    edges = [(2, 0, "Cause", 1), (2, 1, "Theme", 1), (3, 0, "Cause", 1)]
    edges += [(3, 2, "Theme", 0.9), (2, 3, "Theme", 0.8)]
    events = assemble(graph_of(kinds, edges, together=1), SCHEMA, 0.3, 64)
    assert fillers(events) == [(2, 0, 1), (3, 0, 2)]


def test_only_role_sets_seen_in_training_are_built():
    graph = graph_of(["Protein", "Binding"], [(1, 0, "Theme", 1)])
    assert assemble(graph, SCHEMA, 0.3, 64) == []


def test_a_list_of_proteins_is_capped_with_a_warning():
    graph = graph_of(["Protein"] * 100 + ["Binding"], [(100, n, "Theme", 1) for n in range(100)], 1)
    with pytest.warns(UserWarning, match="max_events_per_trigger"):
        assert len(assemble(graph, SCHEMA, 0.3, 64)) == 64
