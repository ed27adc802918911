"""Explains, in a user's words, why data does not fit a schema.

msgspec's errors write a dict's key as `[...]`, which hides the name of the test at fault. So after a failed
conversion, the data is checked again level by level to find that key.
"""

from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec.structs import fields

from workup.model.errors import suggestion

_WORDS: dict[object, str] = {
    str: "text in quotes",
    float: "a number",
    int: "a whole number",
    bool: "true or false",
    tuple[str, ...]: 'a list of texts, like ["a", "b"]',
    tuple[float, ...]: "a list of numbers, like [0.2, 0.8]",
}
_SHOWN_LENGTH = 60


def misfit(value: object, kind: Any, place: tuple[str, ...] = ()) -> str | None:
    """A sentence on the first thing that keeps `value` from being a `kind`; None if it fits."""
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        return _explain(value, kind, place) or f"{error}."
    return None


def _explain(value: object, kind: Any, place: tuple[str, ...]) -> str | None:
    if place == ("version",):  # TOML reads 1.10 as 1.1, so what was typed cannot be recovered
        return '`version` must be text in quotes, as in version = "2" or version = "1.10".'
    if kind == float | tuple[float, ...]:
        return _wrong_type(value, "a number, or a list of numbers", place)
    options = [kind] if get_origin(kind) in (dict, tuple) else get_args(kind) or [kind]
    kind = options[0]
    if get_origin(kind) is Literal:
        return _wrong_type(value, " or ".join(f'"{one}"' for one in get_args(kind)), place)
    is_struct = isinstance(kind, type) and issubclass(kind, msgspec.Struct)
    if not (is_struct or get_origin(kind) is dict):
        return _wrong_type(value, _WORDS[kind], place) if kind in _WORDS else None
    if not isinstance(value, dict):
        return _wrong_type(value, "a table, like { key = value }", place)
    if not is_struct:
        return _first_misfit(value, dict.fromkeys(value, get_args(kind)[1]), place)
    if tag_key := kind.__struct_config__.tag_field:
        return _explain_tagged(
            value, {option.__struct_config__.tag: option for option in options}, tag_key, place
        )
    return _explain_struct(value, kind, place)


def _explain_tagged(
    table: dict[str, object], structs: dict[str, Any], tag_key: str, place: tuple[str, ...]
) -> str | None:
    tag = table.get(tag_key)
    if not isinstance(tag, str) or tag not in structs:
        given = "is missing" if tag is None else f"cannot be “{tag}”"
        return f"`{tag_key}` {_within(place)} {given}. It takes one of: {', '.join(structs)}."
    rest = {key: value for key, value in table.items() if key != tag_key}
    for key in rest:
        owners = [name for name, struct in structs.items() if key in struct.__struct_encode_fields__]
        if owners and tag not in owners:
            return f"`{key}` {_within(place)} belongs to the {tag_key} “{owners[0]}”, not to “{tag}”."
    return _explain_struct(rest, structs[tag], place)


def _explain_struct(table: dict[str, object], struct: Any, place: tuple[str, ...]) -> str | None:
    kinds = {field.encode_name: field.type for field in fields(struct)}
    for key in table:
        if key not in kinds:
            advice = suggestion(key, kinds) or f" The keys there are: {', '.join(kinds)}."
            return f"Unknown key `{key}` {_within(place)}.{advice}"
    for field in fields(struct):
        if field.required and field.encode_name not in table:
            return f"The key `{field.encode_name}` is missing {_within(place)}."
    return _first_misfit(table, kinds, place)


def _first_misfit(table: dict[str, object], kinds: dict[str, Any], place: tuple[str, ...]) -> str | None:
    return next(
        filter(None, (misfit(value, kinds[key], (*place, key)) for key, value in table.items())), None
    )


def _wrong_type(value: object, wanted: str, place: tuple[str, ...]) -> str:
    shown = msgspec.json.encode(value).decode()
    shown = shown if len(shown) <= _SHOWN_LENGTH else f"{shown[:_SHOWN_LENGTH]}…"
    subject = f"`{place[-1]}` {_within(place[:-1])}" if place else "The content"
    return f"{subject} must be {wanted}, and is {shown}."


def _within(place: tuple[str, ...]) -> str:
    return f"in [{'.'.join(place)}]" if place else "at the top level"
