"""The base of all models: an encoder from the Hub, and saving as a self-contained repository."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedModel
from transformers import initialization as init

from ..hub.card import write_card
from ..hub.export import export_code
from ..hub.upload import push_saved
from ..layers.mixing import LayerMix, read_layers
from ..text.errors import InputError


class DocumentModel(PreTrainedModel):
    """Heads on an encoder. A backend may run the encoder in its place, on `embed`'s result."""

    processor_class: ClassVar[Any]
    pipeline_task: ClassVar[str]
    # The pipeline's module within the package, and its class.
    pipeline_class: ClassVar[tuple[str, str]]
    summary: ClassVar[str]
    # The arguments of the card's sample call.
    sample_call: ClassVar[str] = '"VEGF induces angiogenesis."'
    needs_encoder: ClassVar[bool] = True

    base_model_prefix = "model"
    accepts_loss_kwargs = False
    _supports_sdpa = True

    def __init__(self, config: Any, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        if config.encoder_config is None and self.needs_encoder:
            raise InputError("The config has no `encoder_config`; use `from_encoder`.")
        if not config.schema:
            raise InputError("The config has no `schema`; see the processor's `learn_schema`.")
        if encoder is None and config.encoder_config is not None:
            encoder = AutoModel.from_config(config.encoder_config, trust_remote_code=False)
        self.encoder: Any = encoder
        # With one, a piece's vector is a mix of all layers, and not just the last.
        self.layer_mix: LayerMix | None = None
        if encoder is not None and hasattr(encoder, "pooler"):
            encoder.pooler = None  # No model here reads it.
        self._processor: Any = None

    @classmethod
    def from_encoder(cls, encoder: PreTrainedModel, tokenizer: Any, **settings: Any) -> Self:
        """New heads on a pretrained encoder. `settings` are the config's, its schema among them."""
        settings.setdefault("attn_implementation", encoder.config._attn_implementation)
        model = cls(cls.config_class(encoder_config=encoder.config, **settings), encoder)
        model.get_processor(tokenizer)
        return model

    def use_processor(self, processor: Any) -> None:
        self._processor = processor

    def get_processor(self, tokenizer: Any = None) -> Any:
        """The model's processor, read on first use from where the model came.

        A `tokenizer` takes the place of the saved one.
        """
        if self._processor is None and self.name_or_path:
            source = self.name_or_path
            self._processor = self.processor_class.from_pretrained(source, self.config, tokenizer)
        elif self._processor is None:
            if tokenizer is None:
                raise InputError("This model has no tokenizer yet; pass one to `get_processor`.")
            self._processor = self.processor_class(self.config, tokenizer)
        elif tokenizer is not None and tokenizer is not self._processor.tokenizer:
            self._processor.use_tokenizer(tokenizer)
        return self._processor

    def check_publishable(self, allow_licensed: bool) -> None:
        """Raise an `InputError` if the model holds content that may not be shared."""

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.get_input_embeddings()

    def embed(self, batch: Mapping[str, Tensor]) -> Tensor:
        """The encoder's input, [B, P, D]."""
        return self.get_input_embeddings()(batch["input_ids"])

    def run_encoder(self, embedded: Tensor, attention_mask: Tensor) -> Tensor:
        return read_layers(self.encoder, self.layer_mix, embedded, attention_mask)

    def read_pieces(self, batch: Mapping[str, Tensor]) -> Tensor:
        """The pieces' vectors, [B, P, D], as torch computes them."""
        return self.run_encoder(self.embed(batch), batch["attention_mask"])

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            init.normal_(module.weight, std=0.6 * module.in_features**-0.5)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.2)
        elif isinstance(module, LayerMix):
            init.zeros_(module.weights)
            init.ones_(module.scale)
        else:
            super()._init_weights(module)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = "AutoModel") -> None:
        """Nothing to do: saving always exports the code."""

    def save_pretrained(
        self,
        save_directory: str | Path,
        is_main_process: bool = True,
        *,
        push_to_hub: bool = False,
        **kwargs: Any,
    ) -> None:
        """Write weights, config, tokenizer, code and card."""
        folder = Path(save_directory)
        repo_id = kwargs.pop("repo_id", folder.name)
        hub_options = {
            key: kwargs.pop(key)
            for key in (
                "commit_message",
                "private",
                "token",
                "revision",
                "create_pr",
                "allow_licensed",
            )
            if key in kwargs
        }
        if is_main_process:
            self.get_processor().save_pretrained(folder)
            self.config.update(export_code(type(self), folder))
            write_card(self, folder)
        super().save_pretrained(folder, is_main_process=is_main_process, **kwargs)
        if push_to_hub and is_main_process:
            self.push_to_hub(repo_id, **hub_options)

    def push_to_hub(self, repo_id: str, *, allow_licensed: bool = False, **options: Any) -> Any:
        """As the stock method, which would put a blank card in place of ours."""
        self.check_publishable(allow_licensed)
        return push_saved(self, repo_id, **options)
