"""What each row of a table of accuracies is about: which test, at which cut-off, in which study."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from workup.learning.accuracies.columns import NAMES
from workup.learning.accuracies.cut_offs import CUT_OFF, MARKS, CutOff, cut_off_in
from workup.model.labels import remark_on
from workup.tables import identifiers
from workup.tables.headings import is_figure
from workup.tables.numbers import UnreadableNumber
from workup.tables.table import InvalidTable, Row, Table, key, number_in
from workup.tables.units import split_unit

SUMS_UP = "Left out, as summing up other rows: row {}."
UNNAMED = "Test"
"""The name of a test that its table does not name."""

_TESTS = (
    "((index|diagnostic|screening|imaging|clinical) )?(tests?|assay|modality|(bio)?marker|method|technique"
    "|investigation|exam|examination|tool|score|rule|findings?|signs?|symptoms?)( name| type| used)?"
)
_STUDY_WORD = (
    "(first |lead )?authors?|study|trial|paper|article|publication|cohort|site|cent(re|er)|data ?set"
)
_STUDIES = (
    rf"({_STUDY_WORD})( s)?( (and |or )?({_STUDY_WORD}|id|names?|label|no|number|year|date|ref|reference"
    "|subgroup|country))*|studlab|studyid|included studies"
)
_SOURCES = "(sources?|references?|refs?|citations?)( year)?"
_YEARS = "(study |publication |pub )?(year|yr)( of publication| published)?|pmid|doi"
_CUT_OFFS = (
    rf"((positivity|test|optimal|score|diagnostic) )?({CUT_OFF}|criterion)( values?| used| level| score)?"
)
_ABOUT_A_STUDY = re.compile(
    r"\b(country|region|location|setting|design|population|patients|participants|age|sex|male|female|journal"
    r"|standard|quality|bias|quadas|blind\w*|\w*notes?|comments?|language|period|[pn]pv|weight|ci)\b"
)

_SURNAME = (
    r"(?:(?i:van|von|de[rnl]?|d[aiu]|l[ae]|el|al) )*(?:[A-Z]['’])?[^\W\d_a-z][^\W\d_A-Z][^\W\d_]*(?:-\w+)?"
)
_YEAR = r"[ ,_]*[(\[]?(?:19[5-9]|20[0-4])\d[a-z]?[)\]]?"
_CITATION = (
    rf"{_SURNAME}(?: [A-Z]{{1,2}})?(?:(?: (?:and|&) {_SURNAME})?{_YEAR}|,? et\.? al\.?(?:{_YEAR})?)"
    r"(?: ?\([^()]+\)| ?\[[^\[\]]+\])?|(?i:study|trial|cohort) (?:\d+|[A-Z])"
)
_POOLED = r"pooled|summary|meta-?analysis|bivariate|(random|fixed|common)[- ]effects?"
_SUMMARY = re.compile(
    rf"({_POOLED}|overall|(sub|grand )?totals?|combined|all( \d+)? studies|(weighted )?(mean|average)|median)"
    rf"([ ,]+({_POOLED}|estimates?|results?|values?|totals?|data|model|analysis|point|accuracy|studies"
    r"|sensitivity|specificity))*"
    r"( ?\(.*\))?:?",
    re.I,
)
_SAME_TEST_AGAIN = re.compile(
    r"[ ,:–—-]*(\[[\d, –-]+\]|[(\[]?\b("
    r"(reader|rater|observer|examiner|reviewer|site|cent(er|re)) \w{1,2}"
    rf"|(\w+ )?({CUT_OFF})|(in )?(adults|children|infants|elderly|men|women|males|females|(in|out)patients)"
    r")[)\]]?)$",
    re.I,
)
"""The end of a name that tells a report of a test from others: its reference, reader, cut-off or patients."""
_WITH_STUDY = re.compile(rf"(?P<test>.+?)[ ,:–—-]+[(\[]?(?P<study>{_CITATION}|(?i:pooled|summary))[)\]]?")


@dataclass(frozen=True)
class Subject:
    row: Row
    name: str
    """The test as the row names it: "CRP >10"."""
    test: str
    """The name without its cut-off: "CRP"."""
    cut_off: CutOff | str = ""
    """As text if it is no number, such as "trace". Empty if the row has none."""
    qualifier: str = ""
    """What follows the cut-off in the name."""
    study: str = ""
    is_summary: bool = False
    cited_name: str = ""
    """The whole name, if it ends with the study: "CT (Smith 2011)". A test with one row keeps it."""


@dataclass(frozen=True)
class NamingColumns:
    test: int | None
    studies: tuple[int, ...]
    """Together they name a row's study: author and year, say."""
    cut_off: int | None
    unit: int | None


def is_citation(name: str) -> bool:
    """Whether it reads like "Smith 2011" or "Smith et al."."""
    return bool(re.fullmatch(_CITATION, name.strip(MARKS)))


def kinship(first: str, second: str) -> str:
    """ "cut-offs" or "studies" if the two names read like those of one test, and otherwise empty."""
    if is_citation(first) and is_citation(second):
        return "studies"
    (test, cut_off, study), (other, other_cut_off, other_study) = _name_parts(first), _name_parts(second)
    if cut_off != other_cut_off and (test == other or (cut_off and other_cut_off and "" in (test, other))):
        return "cut-offs"
    return "studies" if test == other and study != other_study else ""


@lru_cache(maxsize=1024)
def _name_parts(name: str) -> tuple[str, CutOff | None, str]:
    """The key of the test, the cut-off and the study."""
    parts = _WITH_STUDY.fullmatch(name)
    name, study = (parts["test"], parts["study"]) if parts else (name, "")
    with suppress(UnreadableNumber):
        if found := cut_off_in(name):
            return _test_key(f"{found.test} {found.qualifier}".strip()), found.cut_off, study
    return key(name), None, study


def names_summary(cell: str) -> bool:
    return bool(_SUMMARY.fullmatch(cell.strip(MARKS)))


def naming_columns(table: Table, spare: Sequence[int], rows: Sequence[Row]) -> NamingColumns:
    """Finds them among the `spare` columns, which hold no figures. `rows` are those with figures."""

    def headed(pattern: str) -> list[int]:
        words = {i: re.sub(r"[\W_]+", " ", key(split_unit(table.headings[i])[0])).strip() for i in spare}
        return [i for i in spare if re.fullmatch(pattern, words[i])]

    if not spare:
        raise InvalidTable("The tests have no names. Add a column headed Test.")
    cells = {
        i: [row.cells[i] for row in rows if row.cells[i] and not names_summary(row.cells[i])] for i in spare
    }
    cited = [i for i in spare if 2 * sum(map(is_citation, cells[i])) > max(len(cells[i]), 2)]
    studies, sources, years = sorted({*headed(_STUDIES), *cited}), headed(_SOURCES), headed(_YEARS)
    cut_off, unit = next(iter(headed(f"({_CUT_OFFS})( .*)?")), None), next(iter(headed("units?")), None)
    others = [i for i in spare if i not in (*studies, *sources, *years, cut_off, unit)]
    test = next((i for i in headed(_TESTS) if i in others), None)
    if test is None:
        test = _unheaded_tests(table, {i: cells[i] for i in others}, [*studies, *sources])
        if test is not None and not studies and (years or _has_pooled_row(rows, test)):
            is_vague = re.fullmatch(r"names?|id|label|column \d+", key(table.headings[test]))
            test, studies = (None, [test]) if is_vague else (test, studies)
    if test is None and cut_off is None and not (studies or sources or years):
        test = spare[0]
    if (
        test is not None
        and cut_off is None
        and len(cells[test]) > 1
        and None not in map(number_in, cells[test])
    ):
        _require_meaning_of_numbers(table.headings[test])
    named_by = studies or sources
    return NamingColumns(test, (*named_by, *years[:1]), cut_off, unit)


def _require_meaning_of_numbers(heading: str) -> None:
    """Refuses a column of numbers whose heading does not say what they are.

    Under a heading with a unit the numbers are cut-offs, and under one such as Test they are names.
    """
    if not (split_unit(heading)[1] or re.match(r"(test|item|question)s?\b", key(heading))):
        raise InvalidTable(
            f"The numbers under “{heading}” could be cut-offs of one test, studies of one test, or different "
            "tests. Head their column Cut-off, Study or Test."
        )


def _unheaded_tests(table: Table, cells: dict[int, list[str]], studies: list[int]) -> int | None:
    """The column that names the tests although no heading says so, if there is one."""
    named = [i for i in cells if re.fullmatch(NAMES, key(table.headings[i]))]
    # Tests are often named after people, but never by an address.
    usable = [i for i in cells if identifiers.personal_data(table, i) in ("", identifiers.NAMES)]
    texts = [i for i in usable if not all(is_figure(cell) and cell[0] not in "<>≤≥" for cell in cells[i])]
    if not studies:
        return next(iter(named or texts), None)
    texts = named or [i for i in texts if not _ABOUT_A_STUDY.search(key(table.headings[i]))]
    if texts and (named or texts[0] < min(studies)):
        return texts[0]
    for column in (i for i in texts if len(set(map(key, cells[i]))) > 1):
        raise InvalidTable(
            f"The column “{table.headings[min(studies)]}” names studies, and “{table.headings[column]}” may "
            "or may not name different tests. If it does, head it Test. If not, add a column headed Test."
        )
    return None


def _has_pooled_row(rows: Sequence[Row], column: int) -> bool:
    return any(
        names_summary(row.cells[column]) and re.search(_POOLED, row.cells[column], re.I) for row in rows
    )


def subjects_of(table: Table, columns: NamingColumns, filled: Collection[int]) -> list[Subject]:
    """One for each row whose number is in `filled`. A row that gives no name continues the one above."""
    subjects: list[Subject] = []
    above = Subject(table.rows[0], "", "")
    if columns.test is None:
        above = replace(above, name=(name := _subheading(table, columns, filled)), test=name)
    for row in table.rows:
        subject = _subject(table, row, columns, above)
        if row.number in filled:
            subjects.append(subject)
        if subject.test and not subject.is_summary:
            above = subject
    return subjects


def _subheading(table: Table, columns: NamingColumns, filled: Collection[int]) -> str:
    """With no column of tests, a line above all the studies may name their test."""
    lone = [row for row in table.rows if row.number < max(filled) and sum(map(bool, row.cells)) == 1]
    texts = [text for row in lone if row.number not in filled and not is_citation(text := max(row.cells))]
    is_on_top = bool(texts) and max(table.rows[0].cells) == texts[0] and table.rows[0].number not in filled
    if is_on_top and len(texts) > 1:
        raise InvalidTable(
            f"“{texts[0]}” and “{texts[1]}” may head different tests, or groups of studies of one test. "
            "Name each row's test in a column headed Test."
        )
    return texts[0] if is_on_top else UNNAMED


def _subject(table: Table, row: Row, columns: NamingColumns, above: Subject) -> Subject:
    name = "" if columns.test is None else row.cells[columns.test]
    given = [row.as_written(i) for i in columns.studies if row.cells[i]]
    study = " ".join((*given[:1], *(part for part in given[1:] if part not in given[0])))
    summary = any(names_summary(row.cells[i]) for i in columns.studies)
    if names_summary(name):
        return Subject(row, name, "", study=study, is_summary=True)
    cited_name = ""
    if not study and (parts := _WITH_STUDY.fullmatch(name)):
        cited_name = name
        name, study, summary = parts["test"], parts["study"], not is_citation(parts["study"])
    written, (test, unit) = name, split_unit(name)
    cut_off: CutOff | str = ""
    qualifier = ""
    measured = columns.test is not None and bool(split_unit(table.headings[columns.test])[1])
    if columns.test is not None and (
        found := table.parse(row, columns.test, lambda _: cut_off_in(name, measured))
    ):
        test, cut_off, qualifier = found.test, found.cut_off, found.qualifier
        if not test:  # the test is named above, or else by the heading
            test, unit = split_unit(above.test or table.headings[columns.test])
            written = f"{test} {name}"
    elif columns.cut_off is not None and row.cells[columns.cut_off]:
        found = table.parse(row, columns.cut_off, lambda cell: cut_off_in(cell, alone=True))
        cut_off = found.cut_off if found and not found.qualifier else key(row.cells[columns.cut_off])
        unit = unit or split_unit(table.headings[columns.cut_off])[1]
    elif level := _level_in(name):
        test, cut_off = level
    else:
        test = name
    if not written and (columns.test is None or (not summary and (study or cut_off))):
        written, test = above.name, above.test
        if not cut_off and columns.cut_off is None:
            cut_off, qualifier = above.cut_off, above.qualifier
    continues = key(test) == key(above.test)
    if isinstance(cut_off, CutOff) and not cut_off.unit:
        unit = (columns.unit is not None and row.cells[columns.unit]) or unit
        cut_off = replace(cut_off, unit=unit or split_unit(above.name)[1] * continues)
    if not study and cut_off and continues:
        study = above.study
    return Subject(row, written, test, cut_off, qualifier, study, summary, cited_name)


def _level_in(name: str) -> tuple[str, str] | None:
    """The test and a cut-off that is no single number, from "Blood ≥trace" or "PI-RADS 4-5"."""
    span = re.fullmatch(r"(.+) \(?((\d+) ?[-–] ?(\d+))\)?", name)
    if span and int(span[3]) < int(span[4]):  # "CA 19-9" is a name
        return span[1], span[2]
    signed = re.fullmatch(r"(.+?)[ (]*([<>≤≥][^<>]+?)\)?", name)
    return (signed[1], key(signed[2])) if signed else None


def _test_key(test: str) -> str:
    """Equal for "Wells" and "Wells score"."""
    return re.sub(r" (score|level|count|value|concentration)s?$", "", key(test))


def by_test(subjects: Sequence[Subject], remarks: list[str]) -> list[list[Subject]]:
    """The rows of each test, in the table's order."""
    groups: dict[tuple[str, str], list[Subject]] = defaultdict(list)
    loose = [one for one in subjects if one.is_summary and not one.test]
    for one in subjects:
        if not (one.test or one.is_summary):
            raise InvalidTable(f"Row {one.row.number}: The test has no name.")
        if one.test:
            groups[_test_key(one.test), key(one.qualifier)].append(one)
    tests = list(groups.values())
    if not tests:
        return [[replace(one, name=one.name or UNNAMED, test=UNNAMED) for one in loose]]
    if len(tests) == 1 and any(one.study for one in tests[0]):
        return [tests[0] + loose]
    for one in loose:
        if re.search(_POOLED, one.name, re.I) and not any(other.study for other in subjects):
            raise InvalidTable(
                f"Row {one.row.number}, “{one.name}”, pools other rows. If those are studies of one test, "
                "head their column Study. If they are different tests, remove this row."
            )
    remarks += remark_on(SUMS_UP, (str(s.row.number) for s in loose))
    _require_clear_qualifiers(tests)
    _require_different_tests([rows[0].test for rows in tests if not rows[0].qualifier])
    return tests


def _require_clear_qualifiers(tests: Sequence[Sequence[Subject]]) -> None:
    """ "CRP >10 (low)" and "CRP >50 (high)" may be one test or two. "Age >50 and fever" is another test."""
    plain = [rows for rows in tests if not re.match(r"(and|or|with|plus)\b|[+&]", rows[0].qualifier, re.I)]
    repeats = Counter(key(rows[0].test) for rows in plain)
    firsts: dict[str, Sequence[Subject]] = {}
    for rows in (rows for rows in plain if repeats[key(rows[0].test)] > 1):
        first = firsts.setdefault(key(rows[0].test), rows)
        if {one.cut_off for one in first} != {one.cut_off for one in rows}:
            raise InvalidTable(
                f"“{first[0].name}” and “{rows[0].name}” may be cut-offs of one test. If so, end both names "
                "with the cut-off. If not, put what tells them apart before it."
            )


def _require_different_tests(names: Sequence[str]) -> None:
    """Refuses names such as "CT [12]" and "CT [13]", which as two tests would count one scan twice."""
    firsts: dict[str, str] = {}
    for name in names:
        if (first := firsts.setdefault(key(_SAME_TEST_AGAIN.sub("", name)), name)) != name:
            raise InvalidTable(
                f"“{first}” and “{name}” seem to be the same test, whose result must not count twice. Keep "
                "one row; or name the test under Test, and tell the rows apart in a column Study or Cut-off."
            )
