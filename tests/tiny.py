"""A made-up corpus and an encoder small enough to train in seconds."""

import csv
import random
import string
from dataclasses import replace
from itertools import count

from transformers import BertConfig, BertModel, BertTokenizer, set_seed

from hf_bioevents.formats.standoff import write_brat
from hf_bioevents.knowledge.store import Concept, KnowledgeBase, SemanticType, Triple
from hf_bioevents.text.document import (
    Argument,
    Document,
    Entity,
    Event,
    Fragment,
    Query,
    Relation,
    Subject,
    Trigger,
)

PROTEINS = ["VEGF", "TNF", "p53", "Akt", "STAT3", "Myc", "EGFR", "Ras"]
NESTED = "TNF inhibits Akt-induced expression of VEGF."

# A template, and its events as (type, trigger, arguments, negated). A, B and C are proteins, and a
# number is an earlier event.
TEMPLATES = [
    (
        "A inhibits B-induced expression of C.",
        [
            ("Gene_expression", "expression", {"Theme": "C"}, False),
            ("Positive_regulation", "induced", {"Cause": "B", "Theme": 0}, False),
            ("Negative_regulation", "inhibits", {"Cause": "A", "Theme": 1}, False),
        ],
    ),
    (
        "A induces angiogenesis.",
        [
            ("Blood_vessel_development", "angiogenesis", {}, False),
            ("Positive_regulation", "induces", {"Cause": "A", "Theme": 0}, False),
        ],
    ),
    ("A binds B.", [("Binding", "binds", {"Theme": "A", "Theme2": "B"}, False)]),
    (
        "A does not induce B.",
        [("Positive_regulation", "induce", {"Cause": "A", "Theme": "B"}, True)],
    ),
    (
        "We saw expression of A and B.",
        [
            ("Gene_expression", "expression", {"Theme": "A"}, False),
            ("Gene_expression", "expression", {"Theme": "B"}, False),
        ],
    ),
    ("We studied A.", []),
]


def make_document(id_, rng, sentences=3):
    text, entities, events = "", [], []
    numbers = count(1)
    for template, specs in rng.sample(TEMPLATES, sentences):
        text += " " * bool(text)
        begin, names, refs = len(text), iter(rng.sample(PROTEINS, 3)), {}
        for character in template:
            if character in "ABC":
                name, refs[character] = next(names), f"T{next(numbers)}"
                span = len(text), len(text) + len(name)
                entities.append(Entity(refs[character], "Protein", *span, name))
                text += name
            else:
                text += character
        triggers = {}
        for index, (type_, word, arguments, negated) in enumerate(specs):
            start = text.index(word, begin)
            trigger = Trigger(f"T{next(numbers)}", start, start + len(word), word)
            refs[index] = f"E{len(events) + 1}"
            filled = tuple(Argument(role, refs[ref]) for role, ref in arguments.items())
            events.append(
                Event(refs[index], type_, triggers.setdefault(word, trigger), filled, negated)
            )
    return Document(text, id_, tuple(entities), tuple(events))


def make_corpus(size, seed=0, sentences=3):
    rng = random.Random(seed)
    return [make_document(f"doc.{seed}.{number}", rng, sentences) for number in range(size)]


def make_relation_corpus(size, seed=0):
    """The same sentences, with a relation for each event that has two entities."""
    documents = []
    for document in make_corpus(size, seed):
        pairs = [(e.type, [a.ref for a in e.arguments if a.ref[0] == "T"]) for e in document.events]
        relations = [
            Relation(f"R{n}", t, *ends) for n, (t, ends) in enumerate(pairs) if len(ends) == 2
        ]
        documents.append(replace(document, events=(), relations=tuple(relations)))
    return documents


def make_subject_corpus(size, seed=0, sentences=3):
    """The same sentences, where the subjects of a type are the proteins that are its Theme."""
    documents = []
    for document in make_corpus(size, seed, sentences):
        named = {entity.id: entity for entity in document.entities}
        themes = [(e, a.ref) for e in document.events for a in e.arguments if a.role == "Theme"]
        subjects = [
            Subject(e.type, t.start, t.end, t.text) for e, ref in themes if (t := named.get(ref))
        ]
        triggers = {(e.type, Fragment(e.trigger.start, e.trigger.end)) for e in document.events}
        queries = [Query(type_, (at,)) for type_, at in sorted(triggers, key=str)]
        fields = {"subjects": tuple(subjects), "queries": tuple(queries)}
        documents.append(Document(document.text, document.id, **fields))
    return documents


def write_subject_table(documents, path):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["text", "type", "subject"])
        for document in documents:
            for type_ in dict.fromkeys(query.event_type for query in document.queries):
                found = [s.text for s in document.subjects if s.event_type == type_]
                rows.writerows([document.text, type_, name] for name in found or [""])
    return path


def write_tasks(folder):
    """Two brat folders with relations. The second has other types, and its relations turned."""
    for document in make_relation_corpus(40):
        write_brat(document, folder / "proteins")
    for document in make_relation_corpus(30, seed=7):
        entities = tuple(replace(entity, type="Gene") for entity in document.entities)
        binding = (r for r in document.relations if r.type == "Binding")
        relations = tuple(replace(r, type="Bound_by", head=r.tail, tail=r.head) for r in binding)
        write_brat(replace(document, entities=entities, relations=relations), folder / "genes")
    return folder / "proteins", folder / "genes"


# "Src" is in no training sentence.
KNOWLEDGE = KnowledgeBase(
    concepts=(
        *(Concept(f"GENE:{name}", name, (), ("Gene",), "It binds.") for name in [*PROTEINS, "Src"]),
        Concept("PROCESS:1", "angiogenesis", ("neovascularization",), ("Process",)),
    ),
    relations=(Triple("GENE:VEGF", "induces", "PROCESS:1"),),
    types=(SemanticType("Gene", "We studied it."),),
    type_relations=(Triple("Gene", "affects", "Process"),),
)


def save_encoder(folder):
    text = " ".join(template for template, _ in TEMPLATES).replace("-", " ").replace(".", " ")
    letters = string.ascii_lowercase + string.digits
    words = {*text.lower().split(), *map(str.lower, PROTEINS), *letters, *string.punctuation}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    pieces += [f"##{letter}" for letter in letters]
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(
        folder
    )
    set_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 96}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


SMALL = {
    "tag_size": 8,
    "lstm_size": 16,
    "fusion_size": 32,
    "pair_size": 32,
    "span_size": 16,
    "max_entity_words": 3,
}


SMALL_KECI = {
    "span_size": 32,
    "knowledge_layers": 1,
    "graph_embedding_size": 8,
    "max_entity_words": 3,
}
SMALL_GMAM = {"context_size": 32, "gru_size": 16, "feature_size": 8}
SMALL_MULTITASK = {"word_size": 16, "position_size": 4, "lstm_size": 8}


def train_flags(corpus, encoder, output, epochs, sizes=SMALL, **config):
    settings = sizes | {"dropout": 0.0} | config
    return [
        *f"--num_train_epochs {epochs} --learning_rate 5e-3 --head_learning_rate 1e-2".split(),
        *["--freeze_embeddings", "false", "--disable_tqdm", "true", "--use_cpu", "true"],
        *map(str, ["--dataset", corpus, "--encoder", encoder, "--output_dir", output]),
        *["--config", *(f"{key}={value}" for key, value in settings.items())],
    ]
