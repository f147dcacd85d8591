"""CCKS 2019 task 4: the subjects of financial events in Chinese news."""

import random
from typing import ClassVar

from hf_bioevents.corpora.builder import About, CorpusBuilder, Splits
from hf_bioevents.corpora.source import Source
from hf_bioevents.formats.subject_table import read_subject_table

FILE = "event_type_entity_extract_train.csv"
COLUMNS = ("id", "text", "type", "subject")
SPLIT_SEED = 0


class Ccks2019(CorpusBuilder):
    about = About(
        title="CCKS 2019 task 4: event subject extraction for finance",
        description="Chinese financial news, each text with event types and the companies that "
        "those events are about.",
        makers="the organisers of CCKS 2019",
        homepage="https://www.biendata.com/competition/ccks_2019_4/data/",
        language="zh",
        remarks=(
            "The competition's labelled file is split 8:1:1 by text, so no text is in two splits. "
            "Its other file has no answers.",
            "Rows with one text make one document, and each of their types is a query. The type "
            "`其他` has no subject. A subject is marked wherever it stands in its text, and the "
            "four rows whose subject stands nowhere are left out.",
        ),
    )
    sizes: ClassVar = {"train": 12660, "validation": 1582, "test": 1582}

    def read_splits(self, source: Source) -> Splits:
        first = next(iter(source.roots.values()))
        path = first if first.is_file() else source.file(FILE)
        documents = sorted(read_subject_table(path, COLUMNS), key=lambda d: d.text)
        random.Random(SPLIT_SEED).shuffle(documents)
        tenth = max(1, len(documents) // 10)
        splits = {
            "train": documents[2 * tenth :],
            "validation": documents[tenth : 2 * tenth],
            "test": documents[:tenth],
        }
        return {name: split for name, split in splits.items() if split}
