"""Splits typed or pasted text into lines, and each line into items that are read one by one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto

from workup.entry.phrases import NEGATION, Phrase, Phrases
from workup.model.errors import WorkupError

_CONJUNCTION = r"(?:and/or|and|or|nor|but|&)"
_SEPARATOR = re.compile(
    rf"(?:(?:(?<!\d),|,(?!\d)|;|\.(?!\d)|(?<=[\s,;]){_CONJUNCTION}(?=\s+\S))\s*)+|(?<=\s)(?=without\s)",
    re.IGNORECASE,
)
"""A comma between digits and a point before one belong to the number."""
_BULLET = re.compile(r"(?:[•◦▪‣·]\s*|\*\s+|\d\d?[.)]\s+(?=[^\W\d])|(?P<dash>[-–—])\s*(?=[^\W\d]))")
_COLUMN = (
    r"(?:test|name|analyte|component|investigation|result|value|unit|flag|ref(?:erence|\.)?|range|interval)"
)
_HEADING = re.compile(
    r"(?:(?:symptoms|signs|findings|presentation|(?:presenting|chief) complaint|pc|cc|hpc|hpi|ros"
    r"|review of systems|(?:physical )?exam(?:ination)?|obs|observations|vitals|vital signs"
    r"|(?P<tests>(?:(?:lab|laboratory|blood|test) )?results|labs?|bloods|(?:blood )?tests|investigations|ix"
    r"|serology|immunology|(?:bio)?chemistry|ha?ematology|lfts?|fbc|cbc|u&es?|liver function(?: tests)?"
    r"|(?:full|complete) blood count))(?: today)? *(?::|$)"
    r"|(?:o/e|on exam(?:ination)?)\b *[:-]?"
    rf"|(?P<columns>{_COLUMN}s?(?:\s+(?:normal )?{_COLUMN}s?){{1,9}}\s*$))\s*",
    re.IGNORECASE,
)
"""The headings that are understood: what follows them is about this patient, now."""
_LEAD_IN = re.compile(
    r"(?:(?:the )?(?:patient|pt|s?he) )?(?:(?:c/o|complains of|presents with|reports|has)\b:? *|(?=denies ))",
    re.IGNORECASE,
)
_SEPARATORS_IN_A_RESULT = 3
"""As in "Creatinine, 143, ref. 60-110"."""


class Joint(Enum):
    """How an item is joined to the one before it."""

    COMMA = auto()
    AND = auto()
    OR = auto()
    SEMICOLON = auto()  # also a tab or a new line
    STOP = auto()  # also "but", an empty line or a heading


@dataclass
class NoteItem:
    text: str
    phrase: Phrase | None = None
    remark: str = ""
    """Why there is no phrase, or why it must be confirmed."""
    joint: Joint = Joint.SEMICOLON
    among_tests: bool = False
    """Whether it stands under a heading such as "Bloods", where a name alone may be a request."""

    @property
    def shown(self) -> str:
        return " ".join(self.text.split())

    def doubt(self, remark: str) -> None:
        """Leaves a read item to be confirmed. The reason comes before any doubt about its value."""
        if self.phrase and self.remark == self.phrase.doubt:
            self.remark = f"{remark} {self.remark}".strip()


@dataclass
class NoteLine:
    text: str
    """Without its indent and bullet."""
    indent: int = 0
    bullet: str = ""
    after_gap: bool = False
    heading: str = ""
    """The understood heading that it starts with."""
    items: list[NoteItem] = field(default_factory=list)


def read_lines(phrases: Phrases, text: str) -> list[NoteLine]:
    lines = _lines(text)
    widest = _SEPARATORS_IN_A_RESULT + 2 * max(len(_SEPARATOR.findall(one)) for one in phrases.vocabulary)
    section_of_tests = False
    for above, line in zip([None, *lines], lines, strict=False):
        body, among_tests = line.text, section_of_tests
        if (heading := _HEADING.match(body)) and not _phrase(phrases, body):
            line.heading, body = heading[0].strip(), body[heading.end() :]
            among_tests = bool(heading["tests"] or heading["columns"])
            section_of_tests = among_tests and not body
        line.items = _cells(phrases, body) if "\t" in body else list(_items(phrases, body, widest))
        for item in line.items:
            item.among_tests |= among_tests
        if line.items and above and line.items[0].joint is Joint.SEMICOLON:
            if line.heading or line.after_gap or above.text.rstrip().endswith(".") or not above.items:
                line.items[0].joint = Joint.STOP
            elif line.indent > above.indent:
                line.items[0].joint = Joint.COMMA
    return lines


def read_item(phrases: Phrases, text: str, joint: Joint = Joint.SEMICOLON) -> NoteItem:
    try:
        phrase = phrases.read(text)
    except WorkupError as error:
        return NoteItem(text, None, str(error), joint)
    return NoteItem(text, phrase, phrase.doubt if phrase else phrases.why_unknown(text), joint)


def _phrase(phrases: Phrases, text: str) -> Phrase | None:
    with suppress(WorkupError):
        return phrases.read(text)
    return None


def _lines(text: str) -> list[NoteLine]:
    """A list that is broken at a comma or a conjunction is one line."""
    lines, after_gap, reference = list[NoteLine](), False, None
    for written in text.replace("\ufeff", "").replace("\xa0", " ").splitlines():
        if not (body := written.lstrip().rstrip(" ")):
            after_gap = True
            continue
        indent, bullet = len(written) - len(written.lstrip()), _BULLET.match(body)
        body, cells = body[bullet.end() if bullet else 0 :], body.split("\t")
        if (heading := _HEADING.match(body)) and heading["columns"]:
            reference = next((at for at, cell in enumerate(cells) if re.search("(?i)ref|range", cell)), None)
        elif reference and reference < len(cells) and cells[reference].strip():
            # Unmarked, a reference such as "Negative" would look like a second result.
            body = "\t".join([*cells[:reference], *cells[reference + 1 :], f"Ref: {cells[reference]}"])
        if lines and not (bullet or heading) and _runs_on(lines[-1].text, body):
            lines[-1].text += f" {body}"
        else:
            lines.append(NoteLine(body, indent, bullet[0].strip() if bullet else "", after_gap))
        after_gap = False
    return lines


def _runs_on(above: str, below: str) -> bool:
    return bool(
        re.search(rf"(?i)(?:,|\s{_CONJUNCTION})$", above) or re.match(rf"(?i){_CONJUNCTION}\s", below)
    )


def _cells(phrases: Phrases, line: str) -> list[NoteItem]:
    """A label with its result, unit, flag and range; or a whole finding in each cell."""
    whole, cells = read_item(phrases, line), [cell.strip() for cell in line.split("\t") if cell.strip()]
    if whole.phrase or len(cells) < 2:
        return [whole]
    if all(phrases.named(cell) for cell in cells):
        return [NoteItem(line, None, "These look like headings. Paste one row of results under them.")]
    if all(_phrase(phrases, cell) for cell in cells):
        return [read_item(phrases, cell) for cell in cells]
    return [whole]


@dataclass
class _Piece:
    start: int
    end: int
    joint: Joint
    phrase: Phrase | None
    among_tests: bool


def _pieces(phrases: Phrases, line: str) -> list[_Piece]:
    """The stretches between separators, less any opening words such as "complains of" or "O/E"."""
    pieces, start, joint, among_tests = [], 0, Joint.SEMICOLON, False
    for separator in [*_SEPARATOR.finditer(line), None]:
        end = start + len(line[start : separator.start() if separator else None].rstrip())
        if not (phrase := _phrase(phrases, line[start:end])):
            heading = _HEADING.match(line, start, end)
            if (opening := heading or _LEAD_IN.match(line, start, end)) and opening.end() < end:
                start, joint, among_tests = opening.end(), Joint.STOP, bool(heading and heading["tests"])
                phrase = _phrase(phrases, line[start:end])
        if start < end:
            pieces.append(_Piece(start, end, joint, phrase, among_tests))
        if separator:
            start, joint = separator.end(), _joint(separator[0].casefold())
    return pieces


def _joint(separator: str) -> Joint:
    marks = {"or": Joint.OR, ".": Joint.STOP, "but": Joint.STOP, ";": Joint.SEMICOLON, "and": Joint.AND}
    return next(
        (joint for mark, joint in marks.items() if mark in separator.replace("&", "and")), Joint.COMMA
    )


def _items(phrases: Phrases, line: str, widest: int) -> Iterator[NoteItem]:
    """Labels and results may hold separators, so the longest run of pieces that reads is one item."""
    pieces, at = _pieces(phrases, line), 0
    while at < len(pieces):
        runs = (pieces[at:stop] for stop in range(min(at + 1 + widest, len(pieces)), at + 1, -1))
        found = ((run, item) for run in runs if (item := _joined(phrases, line, run, len(pieces))))
        run, item = next(found, (pieces[at : at + 1], None))
        at += len(run)
        first, end = run[0], run[-1].end
        while not (item or first.phrase) and at < len(pieces) and _is_prose(phrases, line, pieces[at]):
            end, at = pieces[at].end, at + 1
        for one in _alternatives(phrases, item or read_item(phrases, line[first.start : end], first.joint)):
            one.among_tests = first.among_tests
            yield one


def _is_prose(phrases: Phrases, line: str, piece: _Piece) -> bool:
    """Whether it continues unread text, which is shown whole and not cut at each "and" or "e.g."."""
    linked = piece.joint in (Joint.AND, Joint.OR) or line[piece.start - 1] == "."
    return linked and not (piece.phrase or phrases.leading_name(line[piece.start : piece.end]))


def _joined(phrases: Phrases, line: str, run: list[_Piece], pieces_in_line: int) -> NoteItem | None:
    text, first = line[run[0].start : run[-1].end], run[0]
    if not (phrase := _phrase(phrases, text)):
        return None
    apart = [piece.phrase.finding for piece in run if piece.phrase]
    if len(apart) == len(run) and phrase.finding not in apart:
        return NoteItem(text, None, "It could be one finding or several. Write “label: result”.", first.joint)
    if first.phrase and first.phrase.finding != phrase.finding and pieces_in_line > 2:
        if run[1].joint in (Joint.SEMICOLON, Joint.STOP):  # "fever; cough; absent" may deny both
            return None
        if NEGATION.fullmatch(line[run[-1].start : run[-1].end]):  # "fever, no, cough"
            return NoteItem(text, None, "It is not clear what is denied.", first.joint)
    return NoteItem(text, phrase, phrase.doubt, first.joint)


def _alternatives(phrases: Phrases, item: NoteItem) -> list[NoteItem]:
    """Reads the slashes of "no fever/cough" as "or"."""
    first, *others = map(str.strip, item.text.split("/"))
    if item.phrase or not others or not all(map(phrases.named, others)):
        return [item]
    return [read_item(phrases, first, item.joint), *(read_item(phrases, one, Joint.OR) for one in others)]
