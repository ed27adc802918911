"""Several findings in one text: a list, a note, a laboratory report, or cells from a spreadsheet.

A finding is certain only where nothing in its line or its heading is left unread.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from workup.entry.denials import apply_denials
from workup.entry.note_lines import NoteItem, NoteLine, read_item, read_lines
from workup.entry.phrases import PhraseForm, Phrases
from workup.entry.typed_values import typed_value
from workup.entry.unread_text import doubt_in_row, doubt_near_unread
from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.measurements import DoubtfulValue, unconfirmed
from workup.model.network import Network
from workup.tables.code_numbers import Judged
from workup.tables.missing_codes import lone_verdict
from workup.tables.numbers import half_width


@dataclass(frozen=True)
class ListedFinding:
    text: str
    finding: Finding | None = None
    remark: str = ""
    """Why there is no finding, or why it must be confirmed."""


def read_list(network: Network, text: str) -> list[ListedFinding]:
    """Splits the text into items. A part that cannot be read is an item with a remark and no finding."""
    phrases = Phrases(network)
    if items := _columns(phrases, text):
        doubt_in_row(phrases, items)
        _doubt_codes(network, items, (Judged.CODE, Judged.DOUBT))
    else:
        lines = read_lines(phrases, text)
        items = [item for line in lines for item in line.items]
        apply_denials(phrases, items)
        doubt_near_unread(phrases, lines)
        _doubt_dashes(lines)
        _doubt_codes(network, items, (Judged.CODE,))  # codes are rare in notes
    listed = [
        ListedFinding(one.shown, one.phrase.finding if one.phrase else None, one.remark) for one in items
    ]
    return _without_clashes(network, listed)


def findings_listed(network: Network, text: str, meant: Collection[str]) -> list[Finding]:
    """The text's findings. Raises if a part is unread, or is doubtful and its variable is not in `meant`."""
    items = read_list(network, text)
    if unread := [f"“{item.text}”: {item.remark}" for item in items if not item.finding]:
        raise InvalidFinding("\n".join(["Nothing was entered.", *unread]))
    if doubts := [
        str(unconfirmed(item.finding.variable, _doubt(network, item, item.finding)))
        for item in items
        if item.finding and item.remark and item.finding.variable not in meant
    ]:
        raise DoubtfulValue("\n".join(doubts))
    return list({item.finding.variable: item.finding for item in items if item.finding}.values())


def _doubt(network: Network, item: ListedFinding, finding: Finding) -> str:
    return f"“{item.text}”, read as {finding.label(network[finding.variable])}: {item.remark}"


def _columns(phrases: Phrases, text: str) -> list[NoteItem]:
    """An item for each column, if the text is a row of headings over one row of results."""
    rows = [line.lstrip("\ufeff ").split("\t") for line in text.splitlines() if line.strip()]
    if len(rows) != 2 or len(rows[0]) != len(rows[1]):
        return []
    if sum(bool(phrases.named(cell.rstrip("? "))) for cell in rows[0] if cell.strip()) < 2:
        return []
    pairs = (f"{name.strip()}\t{result.strip()}" for name, result in zip(*rows, strict=True))
    return [read_item(phrases, pair) for pair in pairs if pair.strip()]


def _doubt_codes(network: Network, items: Sequence[NoteItem], doubted: Collection[Judged]) -> None:
    """Leaves a value such as -99 to be confirmed, if a table with this one cell would get such a verdict."""
    for item in items:
        if not (phrase := item.phrase) or item.remark or phrase.finding.measured is None:
            continue
        variable = network[phrase.finding.variable]
        if not (value := typed_value(phrase.result, variable.unit)):
            continue
        cell = f"{value.number} {value.unit}".strip()
        written = value.number if half_width(phrase.result).endswith(value.number) else phrase.result
        if lone_verdict(cell, written, variable) in doubted:
            item.doubt(f"{value.number} may be the code for a missing value.")


def _doubt_dashes(lines: Sequence[NoteLine]) -> None:
    """A dash before a name may mean "no". It is a bullet if it also stands before a stated result."""
    dashed = [line.items[0] for line in lines if line.bullet in ("-", "–", "—") and line.items]
    names = [item for item in dashed if item.phrase and item.phrase.form is PhraseForm.NAME]
    stated = any(item.phrase and item.phrase.form is not PhraseForm.NAME for item in dashed)
    if not stated or any(line.text.startswith("+") for line in lines):
        for item in names:
            item.doubt("The dash may be a bullet, or mean “no”.")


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
