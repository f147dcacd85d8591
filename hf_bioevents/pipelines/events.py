"""The `bio-event-extraction` pipeline."""

from .base import DocumentPipeline


class EventExtractionPipeline(DocumentPipeline):
    """Finds entities, unless they are given, and nested events.

    `threshold` is the lowest score of an event to return; the model's config has the default.
    """
