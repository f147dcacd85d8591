"""AIMed: interactions between proteins."""

from typing import ClassVar

from hf_bioevents.corpora.builder import About
from hf_bioevents.corpora.pair_xml import REMARK, ProteinPairBuilder


class Aimed(ProteinPairBuilder):
    about = About(
        title="AIMed",
        description="PubMed abstracts with human proteins and their interactions.",
        makers="Bunescu et al. (2005)",
        homepage="https://github.com/metalrt/ppi-dataset",
        remarks=(REMARK, "This copy lacks one document, and has 991 of the 1,000 interactions."),
    )
    urls = tuple(f"{ProteinPairBuilder.FOLDER}/AIMed-{split}.xml" for split in ("train", "test"))
    sizes: ClassVar = {"train": 180, "test": 44}
