"""Any folder of brat or BioNLP standoff files, given as the source."""

from hf_bioevents.corpora.builder import About, CorpusBuilder, Splits
from hf_bioevents.corpora.source import Source
from hf_bioevents.corpora.splits import read_standoff_splits


class Standoff(CorpusBuilder):
    about = About(
        title="A standoff corpus",
        description="Texts and their annotations, converted from brat or BioNLP standoff files.",
        language=None,
    )

    def read_splits(self, source: Source) -> Splits:
        return read_standoff_splits(source.top())
