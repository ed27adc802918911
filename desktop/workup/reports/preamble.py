"""The user's note and the model's caveats, as page one shows them."""

import textwrap

from workup.casework.case import Case
from workup.model import about
from workup.model.setup import Setup
from workup.reports.blocks import Section, Text

_IN_THE_DISCLAIMER = "Workup is not a medical device."
_NOTE_LINES, _LINE_CHARACTERS = 5, 125


def note_opening(case: Case) -> str:
    """The notes, or as much of them as leaves room on page one for the rest."""
    notes = case.notes.strip()
    lines = [line for part in notes.splitlines() for line in textwrap.wrap(part, _LINE_CHARACTERS) or [""]]
    if len(lines) <= _NOTE_LINES:
        return notes
    return f"{' '.join(filter(None, lines[: _NOTE_LINES - 1]))} … (in full under Notes)"


def note_section(case: Case) -> list[Section]:
    return [Section("", [Text(opening, "note")])] if (opening := note_opening(case)) else []


def caveats(setup: Setup) -> list[str]:
    """Without what the disclaimer at the head of a report says."""
    return [
        rest for caveat in about.caveats(setup) if (rest := caveat.removesuffix(_IN_THE_DISCLAIMER).strip())
    ]


def caveat_section(setup: Setup) -> list[Section]:
    said = [caveat for caveat in caveats(setup) if caveat != about.TEACHING]  # it stands under the headline
    return [Section("", [Text(f"Bear in mind: {' '.join(said)}", "caveat")])] if said else []
