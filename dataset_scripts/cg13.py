"""CG13: the Cancer Genetics task of the BioNLP Shared Task 2013."""

from typing import ClassVar

from hf_bioevents.corpora.builder import About, StandoffBuilder


class Cg13(StandoffBuilder):
    about = About(
        title="CG13: BioNLP Shared Task 2013, Cancer Genetics",
        description="PubMed abstracts on cancer, with molecular, anatomical and pathological "
        "entities and nested events.",
        makers="Sampo Pyysalo, Tomoko Ohta, Rafal Rak and Sophia Ananiadou (2013), for the "
        "National Centre for Text Mining",
        licence="CC BY-SA 3.0 for the annotations, and PubMed's terms for the abstracts",
        licence_id="cc-by-sa-3.0",
        homepage="http://2013.bionlp-st.org/tasks/cancer-genetics",
        remarks=(
            "`test` has given entities only: its events are not public.",
            "Mentions of the `*_domain_or_region` types are to be predicted, and have "
            "`given: false`.",
            "Every split holds abstracts of MLEE's test split. Exclude by PMID to mix the two.",
        ),
    )
    urls = ("https://github.com/openbiocorpora/bionlp-st-2013-cg/archive/master.tar.gz",)
    sizes: ClassVar = {"train": 300, "validation": 100, "test": 200}
