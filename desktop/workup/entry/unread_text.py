"""Which findings are in doubt because of text that was not read: in their line, above it or just below.

Unread text is never interpreted. Only its shape counts: it may be a heading such as "Family history",
unless it looks like a result that the model has no variable for, such as "Sodium 140 mmol/L".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import takewhile

from workup.entry.note_lines import NoteItem, NoteLine
from workup.entry.phrases import TEST_RESULT, PhraseForm, Phrases, says_no, says_yes
from workup.entry.typed_values import typed_value
from workup.tables.table import blanks
from workup.tables.units import is_time, is_unit

_FIELD = r"(?P<name>[^\W\d_][^:=\t]{0,60}?)(?P<gap>[:=\t ]+)"
_WITH_A_WORD = re.compile(rf"{_FIELD}(?P<result>{TEST_RESULT}.*)", re.IGNORECASE)
_WITH_A_NUMBER = re.compile(rf"{_FIELD}(?P<result>[<>≤≥]? ?\d.*)")
_LABELLED = re.compile(r"[^\W\d_][^:]*:")
_RESULT_FIELD = re.compile(r"^(?:result|value|status|answer|response|comment) ?:\s*", re.IGNORECASE)
"""Unlike other labels, it starts nothing new: it belongs to the name above it."""
_NO_RESULT = re.compile(
    r"pending|awaited|to follow|ha?emolysed|clotted|insufficient|equivocal|indeterminate|unknown",
    re.IGNORECASE,
)
_BLOOD_PRESSURE = re.compile(r"^(\d{2,3})/\d{2,3}(?![\d/])")
_DATE = re.compile(r"(?:19|20)\d\d|\d+\.\d+\.\d+")
_MOST_WORDS_IN_A_TITLE = 5
_LONGEST_QUOTE = 40


class _Detail(IntEnum):
    """How fully a finding is stated. Unread text shaped like a result leaves fuller ones below it alone."""

    NAME = 0  # itching, no itching
    ANSWER = 1  # itching: yes
    TEST_RESULT = 2  # AMA: positive
    VALUE = 3  # ALT 40


@dataclass
class _Heading:
    remark: str
    covers: _Detail
    """The fullest findings that it puts in doubt, apart from indented ones."""
    line: NoteLine
    complete: bool
    """Whether it says something by itself, so that the next understood heading starts a new section."""
    has_subheadings: bool = False


def doubt_near_unread(phrases: Phrases, lines: Sequence[NoteLine]) -> None:
    headings: list[_Heading] = []
    for at, line in enumerate(lines):
        if line.heading:
            headings = [one for one in headings if not _ends(one, line, lines[at - 1])]
            for heading in headings:
                heading.has_subheadings = True
        unread = [item for item in line.items if not item.phrase]
        for item in line.items:
            if unread:
                item.doubt(f"{_quoted(unread[0])} in its line was not read.")
            for heading in headings:
                if line.indent > heading.line.indent or _detail(item) <= heading.covers:
                    item.doubt(heading.remark)
            if item.among_tests and item.phrase and item.phrase.form is PhraseForm.NAME:
                item.doubt("Among tests, a name without a result may be a request.")
        if unread:
            widest = max(unread, key=lambda item: _covers(phrases, item))
            covers, remark = (
                _covers(phrases, widest),
                f"{_quoted(widest)} was not read, and may be its heading.",
            )
            headings.append(_Heading(remark, covers, line, covers < _Detail.VALUE or _is_complete(line)))
            if at and not line.items[0].phrase:
                _doubt_above(phrases, lines[:at], line)


def doubt_in_row(phrases: Phrases, columns: Sequence[NoteItem]) -> None:
    """Puts a spreadsheet's row in doubt if one of its cells may be a value that was not read.

    An empty cell, or a result of something else, raises no doubt.
    """
    for unread in columns:
        if (
            not unread.phrase
            and _covers(phrases, unread) is _Detail.VALUE
            and unread.text.split("\t")[-1].strip()
        ):
            for item in columns:
                item.doubt(f"{_quoted(unread)} in its row was not read.")


def _ends(heading: _Heading, understood: NoteLine, above: NoteLine) -> bool:
    """Whether an understood heading starts a new section, and is no part of this one."""
    if heading.has_subheadings or understood.indent > heading.line.indent:
        return False
    if understood.text[0].islower() and above.text[:1].isupper():  # it continues that sentence
        return False
    return heading.complete or (understood.after_gap and above is not heading.line)


def _is_complete(line: NoteLine) -> bool:
    text = line.text.strip()
    if text.endswith(":"):
        return False
    return bool(
        line.heading
        or line.bullet
        or re.search(r"\.$|: ", text)
        or len(text.split()) > _MOST_WORDS_IN_A_TITLE
    )


def _doubt_above(phrases: Phrases, above: Sequence[NoteLine], line: NoteLine) -> None:
    """An unread line may finish the one above it, or give the result of the names above it."""
    unread, last = line.items[0], above[-1]
    remark, may_head = f"{_quoted(unread)} below it was not read.", _covers(phrases, unread) is _Detail.VALUE
    if says_no(
        _RESULT_FIELD.sub("", unread.text)
    ):  # a report may put other lines between a test and its result
        between = takewhile(lambda one: not (_is_read(one) or one.text.endswith(":")), reversed(above))
        _doubt_names(above[: len(above) - len(list(between))], remark)
    if line.after_gap or last.text.rstrip().endswith("."):
        return
    indented = line.indent > last.indent
    if indented or line.text[0] in "([" or (may_head and last.text[:1].isupper() and line.text[0].islower()):
        for item in last.items:
            item.doubt(remark)
    labelled = _LABELLED.match(line.text) and not _RESULT_FIELD.match(line.text)
    measured = not (may_head or _WITH_A_WORD.fullmatch(line.text))
    if indented or not (line.heading or labelled or measured or phrases.leading_name(line.text)):
        _doubt_names(above, remark)


def _doubt_names(lines: Sequence[NoteLine], remark: str) -> None:
    """Doubts the names without a result in the run of lines that ends these."""
    for line in reversed(lines):
        names = [item for item in line.items if item.phrase and item.phrase.form is PhraseForm.NAME]
        for item in names:
            item.doubt(remark)
        if not names or line.after_gap:
            return


def _is_read(line: NoteLine) -> bool:
    return any(item.phrase for item in line.items)


def _detail(item: NoteItem) -> _Detail:
    if not item.phrase or item.phrase.form in (PhraseForm.NAME, PhraseForm.DENIED, PhraseForm.RESULT):
        return _Detail.NAME
    if item.phrase.finding.measured is not None or item.phrase.finding.typed:
        return _Detail.VALUE
    return _Detail.TEST_RESULT if re.match(TEST_RESULT, item.phrase.result, re.IGNORECASE) else _Detail.ANSWER


def _covers(phrases: Phrases, unread: NoteItem) -> _Detail:
    """The fullest findings below that this unread text could change."""
    text = unread.text.strip(" ")
    if name := phrases.leading_name(text):
        rest = re.sub(r"^[\W_]+", "", text[len(name) :]).strip()
        if not rest or rest[0].isdigit() or blanks([rest]) or _NO_RESULT.fullmatch(rest):
            return _Detail.NAME
    word, number = _WITH_A_WORD.fullmatch(text), _WITH_A_NUMBER.fullmatch(text)
    if word and _is_field(word) and (says_yes(word["result"]) or says_no(word["result"])):
        return _Detail.ANSWER
    if not number or not (value := typed_value(_BLOOD_PRESSURE.sub(r"\1", number["result"]))):
        return _Detail.VALUE
    if value.reference_limit or (_is_field(number) and is_unit(value.unit) and not is_time(value.unit)):
        return _Detail.ANSWER
    bare = len(value.unit) < 2 and not _DATE.fullmatch(value.number)  # "HR 88", but also "Mother 64"
    return _Detail.TEST_RESULT if bare and _is_field(number) else _Detail.VALUE


def _is_field(match: re.Match[str]) -> bool:
    """Whether the words before a result look like its name, unlike those of "Call if Hb <70"."""
    return " " not in match["name"] or match["gap"] != " "


def _quoted(item: NoteItem) -> str:
    text = item.shown
    return f"“{text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1].rstrip() + '…'}”"
