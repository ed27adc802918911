"""The column that tells which rows belong to one patient. Such rows are not independent cases."""

import re
from collections.abc import Collection
from enum import IntEnum

import numpy as np

from workup.inference.cancelling import checked, checkpoint
from workup.model.arrays import Flags, Floats, Indices
from workup.model.labels import without_accents
from workup.tables.identifiers import (
    BY_HEADING,
    CONTACTS,
    NAMES,
    NUMBERS,
    identifier_kind,
    plain_heading,
    redcap_layout,
    redcap_record_column,
)
from workup.tables.table import Table

NO_GROUP = "none"
"""In place of a column's name: each row is another patient, whatever repeats."""

_NUMBER = r" ?(id|identifier|no|n°|nr|nbr|num|number|nummer|code|key|ref|uid|hash|#)"
_PATIENT = (
    r"(patient(in|en|e)?|pa[cz]iente?|pat|pt|u?subj(ect)?|participant|person|individual|respondent|proband|"
    r"volunteer|client|customer|member|user|donor|child|infant|baby|animal)('?s)?"
)
_OWN_NUMBER = re.compile(
    rf"{_PATIENT}({_NUMBER})?|(.* )?{_PATIENT} ?(id|identifier)( .*)?|{_NUMBER} (of |de |du |del )?{_PATIENT}"
    rf"|((unique)?pid|mrn|urn|uhid|empi|ipp|eid|rid|seqn|pseudonym)({_NUMBER})?|患者(id|编号|番号)"
    r"|(hosp(ital)?|ur|unit|clinic|chart|folder|reg(istration)?|screening|randomi[sz]ation|trial|chi|"
    r"insurance|medicare|national) ?(no|nr|num|number|#)|national id"
)
"""Headings under which any numbers are those of patients."""
_ABOUT_A_PATIENT = re.compile(
    rf"(.* )?{_PATIENT}( ?\w+)?{_NUMBER}( .*)?"
    r"|(.* )?(mrn|nhs|ssn|bsn|pesel|cpr|dni|social security|medical record|e ?mail|courriel)( .*)?"
)
"""Under these the values must look like identifiers too: "Patient outcome code" holds results."""
_RECORD_NUMBER = re.compile(rf"(id|identifier|record|case|study|trial)({_NUMBER})?|key")
_NAME = re.compile(
    rf"({_PATIENT} ?)?((first|last|full|given|family|middle|sur|fore|vor|nach|familien) ?)?name"
    rf"|name of {_PATIENT}|initials|nom|prenom|nombre|apellidos?|cognome|nome|(voor|achter)?naam"
    r"|фио|姓名|氏名"
)
_BIRTH = re.compile(rf"({_PATIENT} )?(dob|d o b|date of birth|birth ?(date|day)|geburtsdatum)")
_SHARED_BY_PATIENTS = re.compile(
    r"\b(visit|row|line|index|seq(uence)?|repeat|replicate|instance|event|wave|round|session|day|week|month|"
    r"age|dose|score|level|count|cycle|datum|fecha|timestamp|"
    r"year|date|time|timepoint|site|cent(er|re)|hospital|clinic|ward|unit|bed|room|practice|facility|region|"
    r"county|district|country|city|lab|laboratory|device|machine|"
    r"department|zip|post(al|code)|doctor|dr|gp|physician|clinician|surgeon|nurse|consultant|provider|"
    r"caregiver|radiologist|pathologist|referrer|attending|reviewer|reader|rater|examiner|assessor|operator|"
    r"technician|interviewer|by|kin|batch|lot|plate|run|scanner|analy[sz]er|arm|group|cohort|trial|protocol|"
    r"type|category|status|class|test|item|drug|diagnosis|column|unnamed)(id|no)?\b"
)
"""Words in the headings of identifiers that different patients have in common."""
_PLACEHOLDER = re.compile(
    r"unknown|unk|anon(ymous|ymised|ymized)?|none|missing|redacted|withheld|tb[acd]|x{2,}"
)
_ALSO_PLACES = ("hosp", "unit", "clinic", "trial")
"""A "Hospital number" is a patient's or a hospital's."""
_BY_CHANCE = 1e-5
_FEWEST_PATIENTS = 4
_FEWEST_RECORDS = 9
"""Under a heading that names no patient, fewer different values than this are more likely categories."""


class _Evidence(IntEnum):
    """How surely a column identifies patients, from the surest."""

    NUMBER = 0
    """A patient's own number or e-mail address."""
    NAME = 1
    RECORD = 2
    """Such as "ID", which may be that of a row."""
    OTHER = 3


def patient_column(table: Table, name: str, among: Collection[int] = ()) -> int | None:
    """The column that `name` names or, with no name, the one `among` these in which a patient repeats."""
    if name:
        return None if name == NO_GROUP and NO_GROUP not in table.headings else table.column(name)
    evidence = {column: _evidence(table, column) for column in sorted(among)}
    if redcap_layout(table) and (record := redcap_record_column(table)) in evidence:
        evidence[record] = _Evidence.RECORD
    for level in _Evidence:
        columns = [column for column in evidence if evidence[column] is level]
        patients = {column: count_patients(patients_in(table, column)) for column in columns}
        if repeating := [column for column in columns if patients[column] < len(table.rows)]:
            return min(repeating, key=patients.__getitem__)
        if level < _Evidence.RECORD and any(all(_identities(table, column)) for column in columns):
            return None  # every row is known to be another patient, so equal names are namesakes
    return None


def patients_in(table: Table, column: int | None) -> Indices:
    """For each row, its patient's number, from 0.

    A row with no identifier is a patient of its own, unless identifiers are written only in first rows.
    """
    if column is None:
        return np.arange(len(table.rows))
    numbers: dict[str | int, int] = {}
    identities = enumerate(_identities(table, column))
    return np.array([numbers.setdefault(who or row, len(numbers)) for row, who in identities], dtype=np.intp)


def count_patients(patients: Indices) -> int:
    return len(np.unique(patients))


def effective_cases(patients: Indices, cells: Indices, size: int) -> Floats:
    """For each of `size` cells, how many independent cases its rows are worth. `cells` gives each row's.

    This is Kish's effective sample size, (Σm)² / Σm² over the patients' numbers of rows m in the cell. It
    takes a patient's rows as copies of each other, so it errs on the low side.
    """
    pairs, rows = np.unique(patients.astype(np.int64) * size + cells, return_counts=True)
    squares = np.bincount(pairs % size, rows**2, size)
    return np.asarray(np.bincount(cells, minlength=size) ** 2 / np.maximum(squares, 1))


def worth_of_a_row(patients: Indices) -> float:
    """`effective_cases` over the number of rows: 1 if no patient repeats."""
    return float(effective_cases(patients, np.zeros_like(patients), 1)[0] / len(patients))


def on_patients(table: Table, column: int | None) -> list[str]:
    """The remark on patients with several rows, if there are any. It quotes no identifier."""
    patients = count_patients(patients_in(table, column))
    if column is None or patients == len(table.rows):
        return []
    above = " A row without one belongs to the patient above it." * _is_written_once(table, column)
    return [
        f"By “{table.headings[column]}”, the {len(table.rows):,} rows are of {patients:,} patients.{above} "
        "A patient's rows stay in one fold, and intervals allow for the repeats. If that is wrong, "
        f"name the patients' column (--group), or say that each row is another patient (--group {NO_GROUP})."
    ]


def _evidence(table: Table, column: int) -> _Evidence | None:
    checkpoint()
    heading, values = plain_heading(table.headings[column]), set(table.cells(column)) - {""}
    heading = " ".join(re.sub("[()]", " ", heading).split())
    many = len(values) >= _FEWEST_RECORDS
    numbered = len(values) >= _FEWEST_PATIENTS and all(re.search(r"\d", value) for value in values)
    if _OWN_NUMBER.fullmatch(heading) and not (heading.startswith(_ALSO_PLACES) and _too_few(values, table)):
        if (kind := identifier_kind(table, column)) or numbered:
            return _Evidence.NAME if kind == NAMES else _Evidence.NUMBER
        return _Evidence.RECORD if many else None
    if _RECORD_NUMBER.fullmatch(heading):
        return _Evidence.RECORD if many or (numbered and heading in ("id", "record id")) else None
    if _SHARED_BY_PATIENTS.search(heading):
        return None
    if _ABOUT_A_PATIENT.fullmatch(heading) or _NAME.fullmatch(heading):
        if not (kind := identifier_kind(table, column)):
            return None
        return _Evidence.NAME if kind == NAMES or _NAME.fullmatch(heading) else _Evidence.NUMBER
    if not many:
        return None
    kind = identifier_kind(table, column)
    if kind in (NAMES, NUMBERS, CONTACTS) or (kind == BY_HEADING and not _too_few(values, table)):
        return _Evidence.OTHER
    return _Evidence.OTHER if kind in ("", BY_HEADING) and _numbers_runs(table, column) else None


def _numbers_runs(table: Table, column: int) -> bool:
    """Whether ascending whole numbers mark runs of rows that are alike, unlike a sorted measurement's."""
    cells = table.cells(column)
    if "(" in table.headings[column] or not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    steps = np.diff([int(cell) for cell in cells])
    return bool((steps >= 0).all()) and _runs_are_alike(table, column, steps == 0)


def _runs_are_alike(table: Table, column: int, continues: Flags) -> bool:
    """Whether another column, such as the diagnosis, keeps its value within every run, beyond chance.

    `continues` says of each row but the first whether it is in the run of the row above. A column that is
    derived from a sorted one, as an age group is, does not count: its values never come back.
    """
    for other in set(range(len(table.headings))) - {column}:
        numbers: dict[str, int] = {}
        codes = np.array([numbers.setdefault(cell, len(numbers)) for cell in table.cells(other)])
        changes = np.diff(codes) != 0
        if not changes[continues].any() and changes.sum() > len(numbers) + 1:
            chance_of_a_match = ((np.bincount(codes) / len(codes)) ** 2).sum()
            if chance_of_a_match ** continues.sum() < _BY_CHANCE:
                return True
    return False


def _is_written_once(table: Table, column: int) -> bool:
    """Whether each identifier stands only in its patient's first row, and the rows below it are blank."""
    written = [row.as_written(column) for row in table.rows]
    filled = list(filter(None, written))
    if len(filled) == len(written) or not written[0] or len(set(filled)) < len(filled):
        return False
    blank = np.array([not text for text in written[1:]])
    return 2 * len(filled) <= len(written) or _runs_are_alike(table, column, blank)


def _too_few(values: Collection[str], table: Table) -> bool:
    """Few values with many rows each are more likely places, categories or counts within a patient."""
    return len(values) < max(_FEWEST_RECORDS, 2 * len(table.rows) / max(len(values), 1))


def _identities(table: Table, column: int) -> list[str]:
    """Each row's identifier in a normal form, or empty. A name includes its other parts and birth date."""
    own = _identifiers(table, column)
    if _is_written_once(table, column):
        for row in range(1, len(own)):
            own[row] = own[row] or own[row - 1]
        return own
    headings = list(map(plain_heading, table.headings))
    if not _NAME.fullmatch(headings[column]):
        return own
    parts = [
        _identifiers(table, i)
        for i, heading in enumerate(headings)
        if i != column and (_NAME.fullmatch(heading) or _BIRTH.fullmatch(heading))
    ]
    # A part that some rows lack would split a patient in two.
    whole = [part for part in parts if all(one or not name for one, name in zip(part, own, strict=True))]
    return ["\x1f".join(row) if row[0] else "" for row in zip(own, *whole, strict=True)]


def _identifiers(table: Table, column: int) -> list[str]:
    """From the cells as written: read as numbers, 1.1 and 1.10 would be equal, and 999 could be missing."""
    checkpoint()
    written = [
        text if row.cells[column] or text.isdecimal() else ""
        for row in table.rows
        for text in (row.as_written(column),)
    ]
    forms = {text: _normal_form(text) for text in checked(set(written))}
    return [forms[text] for text in written]


def _normal_form(text: str) -> str:
    plain = without_accents(text.casefold())
    if whole_number := re.fullmatch(r"0*(\d+)(\.0)?", plain.replace(" ", "")):
        return whole_number[1]
    if re.fullmatch(r"[^\d@]+", plain):  # "Smith, Ann" is "Ann Smith"
        return "" if _PLACEHOLDER.fullmatch(plain) else " ".join(sorted(re.findall(r"\w+", plain)))
    return re.sub(r"(?<!\d)[ _-]|[ _-](?!\d)", "", plain) if "@" not in plain else plain
