"""Several findings in one text: a list with commas, one to a line, or cells from a spreadsheet."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from workup.entry.phrases import NEGATION, Phrases, states_meant
from workup.entry.typed_values import VALUE
from workup.model.errors import InvalidFinding, WorkupError
from workup.model.findings import Finding
from workup.model.measurements import unconfirmed
from workup.model.network import Network
from workup.tables.spellings import NO, YES
from workup.tables.table import key

_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
"""Between digits it belongs to the number."""
_ANY_DENIAL = re.compile(r"\b(?:no|not|nor|never|without|deni\w+|neg\w*|absen\w+)\b", re.IGNORECASE)
_UNIT = re.compile(r"\S*[/%°]\S*|(?:year|month|week|day|hour)s?", re.IGNORECASE)


@dataclass(frozen=True)
class ListedFinding:
    text: str
    finding: Finding | None = None
    remark: str = ""
    """Why there is no finding, or why it must be confirmed."""


def read_list(network: Network, text: str) -> list[ListedFinding]:
    """Splits the text into items. A part that cannot be read is an item with a remark and no finding."""
    phrases, items = Phrases(network), list[ListedFinding]()
    under_heading = False
    for line in _lines(phrases, text):
        for part in _parts(phrases, line):
            denied = under_heading
            for item in _cells(phrases, part) if "\t" in part else _listed(phrases, part):
                bare = bool(phrases.named(item.text))
                if denied and bare and item.finding:
                    remark = f"A denial or heading may cover it. Write “{item.text}: yes” if not."
                    item = replace(item, remark=remark)
                denied = _denies(item) or (denied and (bare or not item.finding))
                items.append(item)
        if line.rstrip().endswith(":"):
            under_heading = not phrases.named(line.rstrip().removesuffix(":"))
    return _without_clashes(network, items)


def findings_listed(network: Network, text: str, meant: Collection[str]) -> list[Finding]:
    """The text's findings. Raises if a part is unread, or is doubtful and its variable is not in `meant`."""
    items = read_list(network, text)
    if unread := [f"“{item.text}”: {item.remark}" for item in items if not item.finding]:
        raise InvalidFinding("\n".join(["Nothing was entered.", *unread]))
    for item in items:
        if item.finding and item.remark and item.finding.variable not in meant:
            raise unconfirmed(item.finding.variable, f"“{item.text}”: {item.remark}")
    return list({item.finding.variable: item.finding for item in items if item.finding}.values())


def _lines(phrases: Phrases, text: str) -> list[str]:
    """A row of headings over one row of results becomes a line for each column."""
    lines = [line.lstrip("•\ufeff ") for line in text.splitlines() if line.strip()]
    rows = [line.split("\t") for line in lines]
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) and _are_headings(phrases, rows[0]):
        return [f"{name}\t{result}" for name, result in zip(*rows, strict=True)]
    return lines


def _parts(phrases: Phrases, line: str) -> list[str]:
    """Semicolons end a finding, unless they stand between a label and its result."""
    parts = line.split(";")
    if len(parts) > 1 and _item(phrases, line).finding:
        return [line]
    if any(
        phrases.named(name) and key(result) in YES | NO for name, result in pairwise(map(str.strip, parts))
    ):
        return [",".join(parts)]
    return parts


def _are_headings(phrases: Phrases, cells: list[str]) -> bool:
    return sum(bool(phrases.named(cell.rstrip("? "))) for cell in cells if cell.strip()) > 1


def _item(phrases: Phrases, text: str) -> ListedFinding:
    shown = " ".join(text.split())
    try:
        return ListedFinding(shown, *phrases.read(re.sub(r"(?<=\w)\.$", "", text.lstrip().rstrip(" "))))
    except WorkupError as error:
        return ListedFinding(shown, None, str(error))


def _cells(phrases: Phrases, line: str) -> list[ListedFinding]:
    """A label, its result and perhaps a unit; or a whole finding in each cell."""
    whole, cells = _item(phrases, line), [cell for cell in line.split("\t") if cell.strip()]
    if whole.finding or len(cells) < 2:
        return [whole] * len(cells[:1])
    if all(phrases.named(cell) for cell in cells):
        return [
            ListedFinding(whole.text, None, "These look like headings. Paste one row of results under them.")
        ]
    each = [_item(phrases, cell) for cell in cells]
    return each if all(item.finding for item in each) else [whole]


def _listed(phrases: Phrases, line: str) -> Iterator[ListedFinding]:
    pieces = [piece for piece in _COMMA.split(line) if piece.strip()]
    alone, at = [_item(phrases, piece) for piece in pieces], 0
    while at < len(pieces):
        item, end = alone[at], at + 1
        for stop in range(min(at + phrases.most_commas + 2, len(pieces)), end, -1):
            joined = _item(phrases, ",".join(pieces[at:stop]))
            if joined.finding:
                apart = [one.finding for one in alone[at:stop]]
                item, end = joined, stop
                if all(apart) and joined.finding not in apart:
                    item = ListedFinding(
                        joined.text, None, "It could be one finding or several. Write “label: result”."
                    )
                elif (
                    len(pieces) > 2 and phrases.named(pieces[at]) and NEGATION.fullmatch(alone[stop - 1].text)
                ):
                    item = ListedFinding(joined.text, None, "It is not clear what is denied.")
                break
        else:
            if item.finding and end < len(pieces) and _qualifies(phrases, item, alone[end]):
                item = replace(item, remark=f"“{alone[end].text}” follows it, and may belong to it.")
        yield item
        at = end


def _denies(item: ListedFinding) -> bool:
    return bool(NEGATION.match(item.text) or (not item.finding and _ANY_DENIAL.search(item.text)))


def _qualifies(phrases: Phrases, item: ListedFinding, following: ListedFinding) -> bool:
    """Whether the unread item that follows may modify this one: "bilirubin 1, 2" or "jaundice, resolved"."""
    if following.finding or not item.finding:
        return False
    if item.finding.measured is not None:
        return bool(VALUE.fullmatch(following.text) or _UNIT.fullmatch(following.text))
    return any(
        states_meant(variable, following.text)
        or not (phrases.named(following.text) or re.search(r"[\d:=]", following.text))
        for variable in phrases.named(item.text)
    )


def _without_clashes(network: Network, items: list[ListedFinding]) -> list[ListedFinding]:
    said: dict[str, set[Finding]] = {}
    for item in items:
        if item.finding:
            said.setdefault(item.finding.variable, set()).add(item.finding)
    return [
        ListedFinding(
            item.text, None, f"{network[item.finding.variable].label} is given twice, with different results."
        )
        if item.finding and len(said[item.finding.variable]) > 1
        else item
        for item in items
    ]
