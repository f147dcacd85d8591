"""A made-up corpus and an encoder small enough to train in seconds."""

import random
import string
from dataclasses import replace
from itertools import count

from transformers import BertConfig, BertModel, BertTokenizer, set_seed

from hf_bioevents.knowledge.store import Concept, KnowledgeBase, SemanticType, Triple
from hf_bioevents.text.document import Argument, Document, Entity, Event, Relation, Trigger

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


def make_corpus(size, seed=0):
    rng = random.Random(seed)
    return [make_document(f"doc.{seed}.{number}", rng) for number in range(size)]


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


SMALL = {"tag_size": 8, "lstm_size": 16, "fusion_size": 32, "pair_size": 32, "span_size": 16}


SMALL_KECI = {"span_size": 32, "knowledge_layers": 1, "graph_embedding_size": 8}


def train_flags(corpus, encoder, output, epochs, sizes=SMALL, **config):
    settings = sizes | {"dropout": 0.0, "max_entity_words": 3} | config
    return [
        *f"--num_train_epochs {epochs} --learning_rate 5e-3 --head_learning_rate 1e-2".split(),
        *["--freeze_embeddings", "false", "--disable_tqdm", "true", "--use_cpu", "true"],
        *map(str, ["--dataset", corpus, "--encoder", encoder, "--output_dir", output]),
        *["--config", *(f"{key}={value}" for key, value in settings.items())],
    ]
