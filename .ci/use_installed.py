"""Uses each kind of file that the wheel must carry. Run it outside the checkout."""

import subprocess
import sys
from pathlib import Path

import evaluate
from transformers import pipeline

import hf_bioevents
from hf_bioevents.cli.main import build_app
from hf_bioevents.training.recipe import parse_arguments

TEXT = "VEGF induces angiogenesis."


def bioevents(*arguments: str) -> None:
    build_app()(args=arguments, standalone_mode=False)


assert Path(hf_bioevents.__file__).is_relative_to(sys.prefix), hf_bioevents.__file__
extract = pipeline("bio-event-extraction")
result = extract(TEXT)
assert {event["trigger"]["text"] for event in result["events"]} == {"induces", "angiogenesis"}

extract.save_pretrained("saved")
assert Path("saved/modeling_cpje.py").is_file()
metric = evaluate.load(hf_bioevents.metric_path("event_f1"))
assert metric.compute(predictions=[result], references=[result])["f1"] == 1
assert "angiogenesis" in hf_bioevents.draw(result).html
assert parse_arguments(["cpje-bundled"])[0].auxiliary

subprocess.run(
    ["bioevents", "extract", "--text", TEXT, "--format", "brat", "-o", "brat"], check=True
)
bioevents("data", "standoff", "--source", "brat", "--output", "built")
assert hf_bioevents.load_corpus("built")["train"][0]["text"] == TEXT
bioevents("network", "brat", "--output", "net")
assert "VEGF,blood vessel development,positive" in Path("net/edges.csv").read_text("utf-8")
print("The installed wheel works.")
