"""What the configs of all models share."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

from ..text.errors import InputError

# Raise this when saved weights or settings change their meaning, and migrate the older ones.
FORMAT_VERSION = 1


class DocumentModelConfig(PreTrainedConfig):
    """`schema` holds the labels learnt from the training data, and `provenance` feeds the card."""

    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}

    format_version: int = FORMAT_VERSION
    encoder_config: Any = None
    schema: dict[str, Any] | None = None
    provenance: dict[str, Any] | None = None
    max_words: int = 128
    max_characters: int = 5_000_000

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise InputError(
                f"This model has format version {self.format_version}, and this hf_bioevents reads "
                f"up to {FORMAT_VERSION}; upgrade the package."
            )
        if isinstance(self.encoder_config, Mapping):
            self.encoder_config = AutoConfig.for_model(**self.encoder_config)
        if self.encoder_config is not None:
            self.encoder_config.name_or_path = ""  # It may be a local path.
        super().__post_init__(**kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoConfig") -> None:
        """Nothing to do: saving a model always exports its code."""

    def require_one_of(self, setting: str, choices: Sequence[str]) -> None:
        if (value := getattr(self, setting)) not in choices:
            raise InputError(f"`{setting}` cannot be {value!r}; choose {', '.join(choices)}.")

    def departures(self) -> list[str]:
        """How these settings differ from the paper's, for the model card."""
        return []
