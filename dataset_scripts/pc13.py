"""PC13: the Pathway Curation task of the BioNLP Shared Task 2013."""

from typing import ClassVar

from hf_bioevents.corpora.builder import About, StandoffBuilder


class Pc13(StandoffBuilder):
    about = About(
        title="PC13: BioNLP Shared Task 2013, Pathway Curation",
        description="PubMed abstracts on signalling and metabolic pathways, with entities and the "
        "nested events of their reactions.",
        makers="Tomoko Ohta, Sampo Pyysalo, Rafal Rak, Andrew Rowley, Jacob Carter, Sophia "
        "Ananiadou, Sung-Pil Choi, Hong-woo Chun, Sung-jae Jung, Hyun Uk Kim, Jinki Kim, Kyusang "
        "Hwang, Yonghwa Jo and Hyeyeon Choi (2013), for the National Centre for Text Mining and "
        "the Korea Institute of Science and Technology Information",
        licence="CC BY-SA 3.0 for the annotations, and PubMed's terms for the abstracts",
        licence_id="cc-by-sa-3.0",
        homepage="http://2013.bionlp-st.org/tasks/pathway-curation",
        remarks=("`test` has given entities only: its events are not public.",),
    )
    urls = ("https://github.com/openbiocorpora/bionlp-st-2013-pc/archive/master.tar.gz",)
    sizes: ClassVar = {"train": 260, "validation": 90, "test": 175}
