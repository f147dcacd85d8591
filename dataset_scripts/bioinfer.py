"""BioInfer: interactions between proteins, genes and RNA."""

from typing import ClassVar

from hf_bioevents.corpora.builder import About
from hf_bioevents.corpora.pair_xml import REMARK, ProteinPairBuilder


class Bioinfer(ProteinPairBuilder):
    about = About(
        title="BioInfer",
        description="Sentences from PubMed abstracts, with proteins, genes and RNA, some of them "
        "discontinuous, and their interactions.",
        makers="Pyysalo et al. (2007)",
        licence="CC BY 2.0, according to BigBio",
        licence_id="cc-by-2.0",
        homepage="https://github.com/metalrt/ppi-dataset",
        remarks=(
            REMARK,
            "Every entity has the type `protein`. The source's types would give answers away, as "
            "no entity of its type `Gene/protein/RNA` takes part in an interaction.",
        ),
    )
    urls = tuple(f"{ProteinPairBuilder.FOLDER}/BioInfer-{split}.xml" for split in ("train", "test"))
    sizes: ClassVar = {"train": 669, "test": 167}
