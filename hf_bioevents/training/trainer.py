"""The stock `Trainer`, validating on whole documents and saving no pickle beside a model."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from accelerate.utils import gather_object
from huggingface_hub import HfApi
from transformers import EarlyStoppingCallback, Trainer, TrainingArguments

from ..hub.card import write_card
from ..registry import pipeline_class
from ..text.document import Document
from ..text.errors import InputError
from .recipe import Recipe
from .sampler import MixingSampler
from .tasks import TASKS

_LAYER = re.compile(r"\.(\d+)\.")


class DocumentTrainer(Trainer):
    """`examples[c]` are corpus c's, from the processor. `validation` is gold documents."""

    def __init__(
        self,
        model: Any,
        args: TrainingArguments,
        examples: Sequence[Sequence[Any]],
        validation: Sequence[Document],
        recipe: Recipe | None = None,
        **kwargs: Any,
    ) -> None:
        self.recipe = recipe or Recipe(model_type=model.config.model_type)
        self.task = TASKS[model.config.model_type](self.recipe)
        self._lengths = [[len(example) for example in corpus] for corpus in examples]
        super().__init__(
            model=model,
            args=args,
            train_dataset=list(chain.from_iterable(examples)),
            eval_dataset=list(validation) or None,
            data_collator=model.get_processor().collate,
            **kwargs,
        )
        if self.recipe.patience:
            self.add_callback(EarlyStoppingCallback(self.recipe.patience))

    def _get_train_sampler(self, train_dataset: Any = None) -> MixingSampler:
        auxiliaries, shares = len(self._lengths) - 1, self.recipe.auxiliary_share
        if len(shares) not in (1, auxiliaries) and auxiliaries:
            raise InputError("Give one `auxiliary_share` for all auxiliaries, or one for each.")
        return MixingSampler(
            self._lengths,
            (shares * auxiliaries)[:auxiliaries],
            math.ceil(self.args.num_train_epochs) - self.recipe.final_epochs
            if self.recipe.final_epochs
            else math.inf,
            self.args.per_device_train_batch_size,
            self.args.seed,
            epoch=lambda: int((self.state.epoch or 0) + 1e-6),
            separate=self.task.separate_batches,
        )

    def create_optimizer(self, model: Any = None) -> Any:
        """The stock optimizer, with a rate for the heads and one for each layer of the encoder."""
        if self.optimizer is None:
            decaying = set(self.get_decay_parameter_names(self.model))
            groups = defaultdict(list)
            for name, parameter in self.model.named_parameters():
                if parameter.requires_grad:
                    groups[self._rate(name), self.args.weight_decay * (name in decaying)].append(
                        parameter
                    )
            kind, options = self.optimizer_cls_and_kwargs or self.get_optimizer_cls_and_kwargs(
                self.args, self.model
            )
            self.optimizer: Any = kind(
                [{"params": p, "lr": lr, "weight_decay": wd} for (lr, wd), p in groups.items()],
                **options,
            )
        return self.optimizer

    def _rate(self, name: str) -> float:
        if not name.startswith("encoder."):
            return self.recipe.head_learning_rate
        top = self.model.config.encoder_config.num_hidden_layers - 1
        numbered = _LAYER.search(name)
        layer = int(numbered[1]) if numbered else -1 if "embed" in name else top
        return self.args.learning_rate * self.recipe.layer_decay ** (top - layer)

    def annotate(
        self, documents: Sequence[Document], given_entities: bool = True
    ) -> list[Document]:
        """Predict as the pipeline does. Each process takes a share, and all get the whole."""
        with self.accelerator.split_between_processes(list(documents)) as share:
            pipeline = pipeline_class(self.model)(self.model.eval(), device=self.model.device)
            found = list(pipeline.annotate(doc.as_input(given_entities) for doc in share))
        return gather_object(found)

    def evaluate(
        self,
        eval_dataset: Sequence[Document] | None = None,
        ignore_keys: Any = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        gold = self.eval_dataset if eval_dataset is None else eval_dataset
        scores = self.task.validate(gold, self.annotate)
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in scores.items()}
        self.log(metrics)
        self.control: Any = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        """The stock method would add the arguments as a pickle."""
        if not self.args.should_save:
            return
        folder, weights = output_dir or self.args.output_dir, state_dict or self.model.state_dict()
        if self.recipe.save_half and not Path(folder).name.startswith("checkpoint-"):
            # The config still says float32, so the weights are widened on loading.
            weights = {k: v.half() if v.is_floating_point() else v for k, v in weights.items()}
        self.model.save_pretrained(folder, state_dict=weights)

    def init_hf_repo(self, *args: Any, **kwargs: Any) -> None:
        """Every push of the trainer's begins here."""
        self.model.check_publishable(self.recipe.allow_licensed)
        super().init_hf_repo(*args, **kwargs)

    def create_model_card(self, **_: Any) -> None:
        if self.is_world_process_zero():
            write_card(self.model, Path(self.args.output_dir), self.hub_model_id)

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """Upload the checkpoint's model, without the optimizer's pickled state."""
        if self.is_world_process_zero() and self.args.hub_strategy != "end":
            HfApi(token=self.args.hub_token).upload_folder(
                repo_id=self.hub_model_id,
                folder_path=checkpoint_folder,
                commit_message=f"Training in progress, step {self.state.global_step}",
                ignore_patterns=["*.pt", "*.pth", "*.bin", "trainer_state.json"],
                revision=self.args.hub_revision,
            )
