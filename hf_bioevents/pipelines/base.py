"""The base of all pipelines: documents in, documents out, batched by length across documents."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor
from transformers import Pipeline

from ..text.dict_form import from_dict, to_dict
from ..text.document import Document
from ..text.errors import InputError
from .backends import choose_backend, map_over_cores, weights_digest

# Documents are read ahead until they hold this many word pieces, then sorted into batches.
_POOL_PIECES = 60_000
_POOL_DOCUMENTS = 4_096
_CPU_BATCH_PIECES = 1_024
_ACCELERATOR_BATCH_PIECES = 12_288
# What `transformers.pipeline` passes on after using it to load the model.
_LOADING_OPTIONS = {"local_files_only", "cache_dir", "force_download"}


class DocumentPipeline(Pipeline):
    """`batch_size` counts sentences. Without it, a batch is as many as suit the device."""

    input_keys: ClassVar[tuple[str, ...]] = ("id", "text", "entities")

    tokenizer: Any
    _load_tokenizer = None
    _load_processor = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False

    def __init__(self, model: Any, backend: str = "torch", **kwargs: Any) -> None:
        super().__init__(model, **kwargs)
        self.processor = model.get_processor(self.tokenizer)
        self.tokenizer = self.processor.tokenizer
        self.backend, self._run_encoder = choose_backend(backend, model)

    def __call__(self, inputs: Any, *, batch_size: int | None = None, **options: Any) -> Any:
        """A text or dict gives a dict, a list gives a list, and other iterables an iterator."""
        options.pop("num_workers", None)
        single = isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable)
        if single and not isinstance(inputs, str) and hasattr(inputs, "column_names"):
            raise InputError("This holds several splits; pass one, such as corpus['test'].")
        if hasattr(inputs, "columns"):  # Iterating over a data frame would give its headings.
            raise InputError("This is a table; pass its column of texts, or its rows as dicts.")
        documents: Iterable[Document] = map(self._read, [inputs] if single else inputs)
        eager = single or isinstance(inputs, list | tuple)
        if eager:
            documents = list(documents)
        results = map(to_dict, self.annotate(documents, batch_size=batch_size, **options))
        return next(results) if single else list(results) if eager else results

    def annotate(
        self, documents: Iterable[Document], *, batch_size: int | None = None, **options: Any
    ) -> Iterator[Document]:
        """As calling the pipeline, lazily, on `Document`s."""
        encoding, _, decoding = self._sanitize_parameters(**options)
        decoding = self._postprocess_params | decoding
        batch_size = self._batch_size if batch_size is None else batch_size
        if batch_size is not None and batch_size < 1:
            raise InputError(f"The batch size is {batch_size}; make it 1 or more.")
        predicted = self.predict_examples(documents, batch_size, **encoding)
        return (self.processor.decode(*parts, **decoding) for parts in predicted)

    def predict_examples(
        self, documents: Iterable[Document], batch_size: int | None = None, **encoding: Any
    ) -> Iterator[tuple[Document, list[Any], list[Any]]]:
        """Each document with its examples and their predictions, ready for `processor.decode`."""
        for pool in self._pools(documents, self._preprocess_params | encoding):
            flat = [example for _, examples in pool for example in examples]
            predictions = iter(self._predict(flat, batch_size))
            for document, examples in pool:
                yield document, examples, [next(predictions) for _ in examples]

    def check(self, document: Document) -> None:
        """Raise the `InputError` that this document would cause."""
        self.processor.check(document)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for pipelines with the same weights, settings and backend."""
        config = self.model.config
        ignored = ("transformers_version", "provenance", "auto_map", "custom_pipelines")
        settings = sorted((k, v) for k, v in config.to_diff_dict().items() if k not in ignored)
        described = f"{weights_digest(self.model)} {settings} {self.backend}"
        return hashlib.sha256(described.encode()).hexdigest()

    def _sanitize_parameters(
        self, threshold: float | None = None, **others: Any
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        """The options for the processor's `encode`, for the model, and for `decode`."""
        if unknown := others.keys() - _LOADING_OPTIONS:
            raise InputError(f"This model takes no {', '.join(sorted(unknown))}; leave it out.")
        if threshold is not None and not 0 < threshold <= 1:
            raise InputError(f"The threshold is {threshold}; make it above 0 and at most 1.")
        return {}, {}, {} if threshold is None else {"threshold": threshold}

    def _read(self, item: Any) -> Document:
        if isinstance(item, str):
            item = {"text": item}
        if isinstance(item, Mapping):
            item = from_dict({key: item.get(key) for key in self.input_keys})
        elif not hasattr(item, "as_input"):  # Remote code has its own copy of the Document class.
            raise InputError(f'Pass a string or a dict with "text", not {type(item).__name__}.')
        self.check(item)
        return item

    def _pools(
        self, documents: Iterable[Document], encoding: Mapping[str, Any]
    ) -> Iterator[list[tuple[Document, list[Any]]]]:
        pool, pieces = [], 0
        for document in documents:
            examples = self.processor.encode(document, **encoding)
            pool.append((document, examples))
            pieces += sum(map(len, examples))
            if pieces >= _POOL_PIECES or len(pool) >= _POOL_DOCUMENTS:
                yield pool
                pool, pieces = [], 0
        yield pool

    def _predict(self, examples: Sequence[Any], batch_size: int | None) -> list[Any]:
        budget = _CPU_BATCH_PIECES if self.device.type == "cpu" else _ACCELERATOR_BATCH_PIECES
        order = sorted(range(len(examples)), key=lambda index: -len(examples[index]))
        batches, start = [], 0
        while start < len(order):
            size = batch_size or max(1, budget // len(examples[order[start]]))
            batches.append([examples[index] for index in order[start : start + size]])
            start += size

        def run(batch: Sequence[Any]) -> list[Any]:
            return self.processor.unbatch(self._forward(self.processor.collate(batch)), len(batch))

        outputs = map_over_cores(run, batches) if self.backend == "onnx" else map(run, batches)
        found = dict(zip(order, chain.from_iterable(outputs), strict=True))
        return [found[index] for index in range(len(examples))]

    def _forward(self, batch: Mapping[str, Tensor]) -> Any:
        with torch.inference_mode():
            batch = {name: tensor.to(self.device) for name, tensor in batch.items()}
            return self.model(**batch, piece_vectors=self._run_encoder(batch))

    # The stock steps, one document at a time. Calling the pipeline batches across documents.
    def preprocess(self, input_: Any, **encoding: Any) -> dict[str, Any]:
        document = self._read(input_)
        return {"document": document, "examples": self.processor.encode(document, **encoding)}

    def forward(self, model_inputs: dict[str, Any]) -> dict[str, Any]:
        predictions = self._predict(model_inputs["examples"], self._batch_size)
        return model_inputs | {"predictions": predictions}

    def postprocess(self, model_outputs: dict[str, Any], **options: Any) -> dict[str, Any]:
        return to_dict(self.processor.decode(**model_outputs, **options))

    def save_pretrained(self, save_directory: str | Path, **kwargs: Any) -> None:
        self.model.save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, repo_id: str, **options: Any) -> Any:
        return self.model.push_to_hub(repo_id, **options)
