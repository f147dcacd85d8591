"""The Arrow types of a document's dict form, for datasets and metrics alike."""

from datasets import Features, List, Value

_STRING, _OFFSET, _FLAG, _SCORE = Value("string"), Value("int32"), Value("bool"), Value("float64")
_SPAN = {"start": _OFFSET, "end": _OFFSET, "text": _STRING}
_FRAGMENTS = List({"start": _OFFSET, "end": _OFFSET})
_LINKS = List(
    {"database": _STRING, "identifier": _STRING, "name": _STRING, "id": _STRING, "score": _SCORE}
)
_ENTITY = {
    "id": _STRING,
    "type": _STRING,
    **_SPAN,
    "given": _FLAG,
    "score": _SCORE,
    "fragments": _FRAGMENTS,
    "links": _LINKS,
}
_EVENT = {
    "id": _STRING,
    "type": _STRING,
    "trigger": {"id": _STRING, **_SPAN, "fragments": _FRAGMENTS, "links": _LINKS},
    "arguments": List({"role": _STRING, "ref": _STRING}),
    "negated": _FLAG,
    "speculated": _FLAG,
    "score": _SCORE,
    "links": _LINKS,
}
_RELATION = {
    "id": _STRING,
    "type": _STRING,
    "head": _STRING,
    "tail": _STRING,
    "score": _SCORE,
    "head_role": _STRING,
    "tail_role": _STRING,
    "attention": List({"task": _STRING, "weight": _SCORE}),
}

FEATURES = Features(
    {
        "id": _STRING,
        "text": _STRING,
        "entities": List(_ENTITY),
        "events": List(_EVENT),
        "relations": List(_RELATION),
        "subjects": List({"event_type": _STRING, **_SPAN, "score": _SCORE}),
        "equivalences": List({"refs": List(_STRING), "type": _STRING}),
        "attributes": List({"id": _STRING, "name": _STRING, "ref": _STRING, "value": _STRING}),
        "notes": List({"id": _STRING, "ref": _STRING, "text": _STRING, "type": _STRING}),
        "queries": List({"event_type": _STRING, "triggers": _FRAGMENTS}),
    }
)
