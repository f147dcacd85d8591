"""Finds and averages a run's checkpoints."""

from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor

from ..text.errors import InputError


def complete_checkpoints(output: Path) -> list[Path]:
    """Oldest first. The trainer's state is written last, so a killed save has none."""
    found = [path.parent for path in output.glob("checkpoint-[0-9]*/trainer_state.json")]
    return sorted(found, key=lambda path: int(path.name.rpartition("-")[2]))


def resume_point(output: Path, asked: str | None) -> str | None:
    """The checkpoint to go on from. Without one, `output` must not hold an earlier run."""
    found = complete_checkpoints(output)
    if asked is None or asked.lower() == "false":
        if found or (output / "config.json").exists():
            raise InputError(
                f"{output} holds an earlier run; go on with `--resume_from_checkpoint last`, or "
                "choose another --output_dir."
            )
        return None
    if asked.lower() in ("last", "true"):
        return str(found[-1]) if found else None
    if not (Path(asked) / "trainer_state.json").is_file():
        raise InputError(f"{asked} is no complete checkpoint; name a checkpoint folder, or `last`.")
    return asked


def mean_weights(checkpoints: Sequence[Path]) -> dict[str, Tensor]:
    mean = load_file(checkpoints[0] / "model.safetensors")
    for count, checkpoint in enumerate(checkpoints[1:], 2):
        for name, tensor in load_file(checkpoint / "model.safetensors").items():
            if tensor.is_floating_point():
                mean[name] = mean[name].lerp(tensor, 1 / count)
    return mean
