"""What the benchmarks share."""

import json
import resource
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev


def peak_bytes(usage: resource.struct_rusage | None = None) -> int:
    """The most memory that this process, or the one of `usage`, has held."""
    peak = (usage or resource.getrusage(resource.RUSAGE_SELF)).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024)


def scores_of_run(folder: Path, arguments: Sequence[str]) -> dict[str, float]:
    """The scores of the model in `folder`, which is trained first unless it is there."""
    if not (folder / "model.safetensors").exists():
        from hf_bioevents.training.run import train

        train([*arguments, "--output_dir", str(folder), "--resume_from_checkpoint", "last"])
    return json.loads((folder / "config.json").read_bytes())["provenance"]["scores"]


def spread(values: Sequence[float]) -> str:
    """The mean in percent, with the sample standard deviation if there are several."""
    deviation = f" ± {100 * stdev(values):.1f}" if len(values) > 1 else ""
    return f"{100 * fmean(values):.1f}{deviation}"
