"""Changes the values in a TOML text, and leaves its comments, order and layout.

tomlkit's mappings can neither rename a key nor put one in a given place, so their bodies are edited.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

import tomli_w
import tomlkit
from tomlkit.container import Container
from tomlkit.items import AoT, Array, Comment, InlineTable, Item, Key, SingleKey, Table, Whitespace

Data = Mapping[str, Any]
_Entry = tuple[Key | None, Item]
_Body = list[_Entry]

_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^\\"])*"''' r"""|'''.*?'{3,5}|'[^']*'|(#[^\n]*)""", re.DOTALL
)
_WIDEST_LINE = 100


def edited(text: str, old: Data, new: Data) -> str:
    """`text`, which holds `old`, changed to hold `new`. A removed entry with a comment is commented out.

    The caller must check the result: not every order of keys can be had in every layout.
    """
    document = tomlkit.parse(text if text.endswith("\n") else text + "\n")
    document.body.extend(_lift_comments(document.body))
    _edit([document.body], old, new, top=True)
    return document.as_string()


def with_comments_of(earlier: str, text: str) -> str:
    """`text`, followed by the comments of `earlier` that it lacks."""
    lost = Counter(_comments(earlier))
    lost.subtract(_comments(text))
    missing = [comment for comment in lost.elements() if text.count(comment) < earlier.count(comment)]
    return "\n".join([text, *missing, ""]) if missing else text


def renamed_keys(old: Data, new: Data) -> dict[str, str]:
    """The new name of each key that has another name in the same place, and a value that agrees."""

    def agree(one: object, other: object) -> bool:
        if isinstance(one, dict) and isinstance(other, dict):
            return all(agree(one[key], other[key]) for key in one.keys() & other.keys() - {"label", "short"})
        return one == other

    if old.keys() <= new.keys():
        return {}
    before, after = list(old), list(new)
    return {
        was: now
        for kind, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if kind == "replace"
        for was, now in zip(before[i:j], after[k:m], strict=False)
        if was not in new and now not in old and agree(old[was], new[now])
    }


def _comments(text: str) -> list[str]:
    return [found[1].rstrip() for found in _STRING_OR_COMMENT.finditer(text) if found[1]]


def _lift_comments(body: _Body) -> _Body:
    """Removes and returns the comments and blank lines at the end of `body`.

    tomlkit counts those above a heading to the table before it. They are moved out of it.
    """
    entries: _Body = []
    for key, item in body:
        # As `Whitespace`, because a `Comment` would make tomlkit write the heading of an implied table.
        entries.append((key, _raw(item.as_string()) if isinstance(item, Comment) else item))
        if tables := _tables(item):
            entries += _lift_comments(tables[-1].value.body)
    end = max((index + 1 for index, (key, _) in enumerate(entries) if key is not None), default=0)
    body[:] = entries[:end]
    return entries[end:]


def _tables(item: Item) -> list[Table]:
    return item.body if isinstance(item, AoT) else [item] if isinstance(item, Table) else []


def _raw(text: str) -> Whitespace:
    return Whitespace(text, fixed=True)


def _edit(bodies: list[_Body], old: Data, new: Data, top: bool = False) -> None:
    """`bodies` are the parts of one table: dotted keys, and headings that lie apart, make several."""
    renamed = {} if top else renamed_keys(old, new)
    places: dict[str, list[tuple[_Body, int]]] = {}
    for body in bodies:
        for index, (key, _) in enumerate(body):
            if key is not None:
                places.setdefault(key.key, []).append((body, index))
    present = set()
    for name, found in places.items():
        now = renamed.get(name, name)
        if now in new and (_same(old[name], new[now]) or _change(found, old[name], new[now])):
            present.add(now)
            for body, index in found if now != name else ():
                body[index] = _renamed(body[index], now)
        else:
            for body, index in found:
                body[index] = (None, _commented_out(body[index]))
    order = {name: place for place, name in enumerate(new)}
    if [renamed.get(name, name) for name in old if renamed.get(name, name) in present] != [
        name for name in new if name in present
    ]:
        for body in bodies:
            _sort(body, order)
    for name in new:
        if name not in present:
            _add(bodies, name, new[name], order, top)


def _same(old: object, new: object) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return list(old) == list(new) and all(map(_same, old.values(), new.values()))
    return old == new


def _change(places: list[tuple[_Body, int]], old: Any, new: Any) -> bool:
    """False if the new value cannot take the form of the old."""
    items = [body[index][1] for body, index in places]
    if isinstance(first := items[0], Table):
        if fits := isinstance(new, dict):
            _edit([table.value.body for item in items for table in _tables(item)], old, new)
        return fits
    if isinstance(first, AoT):
        if fits := bool(new) and len(items) == 1:
            _change_tables(first.body, old, new)
        return fits
    body, index = places[0]
    value = tomlkit.value(_changed_value(first, old, new))
    for part in ("indent", "comment_ws", "comment", "trail"):
        setattr(value.trivia, part, getattr(first.trivia, part))
    body[index] = (body[index][0], value)
    return True


def _differences(old: list[Any], new: list[Any]) -> Iterator[tuple[int, int | None, int | None]]:
    """Last first: a place, the index of what `old` has there, and that of what `new` has in its stead."""
    matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
    for kind, i, j, k, m in reversed(matcher.get_opcodes()):
        for step in reversed(range(max(j - i, m - k) if kind != "equal" else 0)):
            yield min(i + step, j), i + step if i + step < j else None, k + step if k + step < m else None


def _change_tables(tables: list[Table], old: list[Data], new: list[Data]) -> None:
    for place, was, now in _differences(old, new):
        if now is None:
            del tables[place]
        elif was is None:
            tables.insert(place, _table(new[now]))
        else:
            _edit([tables[place].value.body], old[was], new[now])


def _changed_value(item: Item, old: Any, new: Any) -> str:
    if _same(old, new):
        return item.as_string()
    if isinstance(item, InlineTable) and isinstance(new, dict):
        items = {key.key: value for key, value in item.value.body if key and not isinstance(value, Table)}
        was = {now: name for name, now in renamed_keys(old, new).items()}
        texts = {
            key: _changed_value(items[name], old[name], value) if name in items else _inline(value)
            for key, value in new.items()
            for name in [was.get(key, key)]
        }
        return _braced(texts)
    if isinstance(item, Array) and isinstance(new, list) and "\n" in item.as_string():
        for place, before, now in _differences(old, new):
            if now is None:
                del item[place]
            elif before is None:
                item.insert(place, tomlkit.value(_inline(new[now])))
            else:
                item[place] = tomlkit.value(_inline(new[now]))
        return item.as_string()
    return _inline(new)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return _braced({key: _inline(one) for key, one in value.items()})
    if isinstance(value, list):
        texts = list(map(_inline, value))
        if sum(map(len, texts)) > _WIDEST_LINE:
            return "[\n" + "".join(f"    {text},\n" for text in texts) + "]"
        return f"[{', '.join(texts)}]"
    if isinstance(value, str):
        return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip()
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return tomlkit.item(int(value) if whole else value).as_string()


def _braced(texts: Mapping[str, str]) -> str:
    pairs = ", ".join(f"{_key(key).as_string()} = {text}" for key, text in texts.items())
    return f"{{ {pairs} }}" if pairs else "{}"


def _key(name: str) -> SingleKey:
    """Quoted by tomli-w, since tomlkit writes escapes of TOML 1.1, which tomllib refuses."""
    return SingleKey(name, original=tomli_w.dumps({name: 0}).removesuffix(" = 0\n"), sep=" = ")


def _pair(name: str, value: Any) -> _Entry:
    return _key(name), tomlkit.value(_inline(value))


def _table(values: Data) -> Table:
    table = tomlkit.table(is_super_table=False)
    table.value.body.extend(_pair(*pair) for pair in values.items())
    return table


def _renamed(entry: _Entry, name: str) -> _Entry:
    key, item = entry
    new = _key(name)
    new._dotted = bool(key and key.is_dotted())
    _forget_headings(item)
    return new, item


def _forget_headings(item: Item) -> None:
    for table in _tables(item):
        table.display_name = None
        for _, inner in table.value.body:
            _forget_headings(inner)


def _commented_out(entry: _Entry) -> Whitespace:
    alone = Container(parsed=True)
    alone.body.append(entry)
    lines = text.splitlines() if _comments(text := alone.as_string()) else []
    return _raw("".join(f"{line}\n" if line.lstrip()[:1] in ("", "#") else f"# {line}\n" for line in lines))


def _has_heading(entry: _Entry) -> bool:
    key, item = entry
    return key is not None and isinstance(item, Table | AoT) and not key.is_dotted()


def _sort(body: _Body, order: Mapping[str, int]) -> None:
    """Each entry takes along the comments above it."""
    blocks: list[tuple[bool, int, _Body]] = []
    start = 0
    for index, (key, _) in enumerate(body):
        if key is not None:
            blocks.append((_has_heading(body[index]), order[key.key], body[start : index + 1]))
            start = index + 1
    body[:start] = [entry for *_, block in sorted(blocks, key=lambda block: block[:2]) for entry in block]


def _add(bodies: list[_Body], name: str, value: Any, order: Mapping[str, int], top: bool) -> None:
    """Puts it after the key that precedes it, and in the same form."""
    keyed = [
        (body, index, key.key) for body in bodies for index, (key, _) in enumerate(body) if key is not None
    ]
    earlier = [(body, index) for body, index, key in keyed if order[key] < order[name]]
    like = earlier[-1] if earlier else keyed[0][:2] if keyed else None
    if isinstance(value, dict) and (top or (like and _has_heading(like[0][like[1]]))):
        entries: _Body = [(None, _raw("\n")), (_key(name), _table(value))]
        body = like[0] if like else bodies[0]
        first = next((index for index, entry in enumerate(body) if _has_heading(entry)), None)
        if like and (first is None or like[1] < first):  # below a heading, the plain keys would be its own
            place = max(index for index, entry in enumerate(body[:first]) if entry[0] is not None) + 1
        else:
            place = like[1] + bool(earlier) if like else 0
    else:
        entries = [_pair(name, value)]
        plain = [(body, index + 1) for body, index in earlier if not _has_heading(body[index])]
        body, place = plain[-1] if plain else (bodies[0], keyed[0][1] if top else 0)
    body[place:place] = entries
