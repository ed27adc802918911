"""An Excel workbook's sheets as grids. Calamine reads the values, but not formats, errors or formulas."""

import io
import operator
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring, iterparse

from workup.formats.files import UnreadableFile
from workup.formats.limits import WORKBOOK_BYTES, check_bytes
from workup.inference.cancelling import checkpoint
from workup.tables.grids import Grid, check_size
from workup.tables.numbers import CURRENCY, Numeral
from workup.tables.units import in_hours, is_unit, split_flag

UNCALCULATED = "#FORMULA!"
"""Stands for a formula whose value the file does not hold."""

Merged = list[tuple[range, range]]
"""The row numbers and the column indices of each block of merged cells."""

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\b[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")
_FORMULA_OR_ERROR = re.compile(rb"""[<:]f[\s/>]|t=["']e["']""")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')
_SECTION = re.compile(r'(?:"[^"]*"|\\.|[^;])+')
_SHOWN_TEXT = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|General|[0#?.,]|(.)')
_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)\s[^<>]*?\bhidden=["'](?:1|true)["'][^<>]*>""")
_PLACE = re.compile(rb"""\s(r|min|max)=["'](\d{1,9})["']""")
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_CONDITION = re.compile(r"\[(<>|[<>]?=|[<>]) *(-?\d*\.?\d+)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class _Section(NamedTuple):
    """One of the parts of a number format, which semicolons separate."""

    condition: tuple[str, float] | None
    factor: float
    unit: str
    """As it follows the number: "%" or " mg/dL"."""


class Workbook:
    def __init__(self, content: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _reading():
            self._archive = zipfile.ZipFile(io.BytesIO(content))
            _check(self._archive)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            self.sheets = tuple(
                one.name
                for one in self._book.sheets_metadata
                if (one.typ, one.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
                and self._book.get_sheet_by_name(one.name, load_merged_cells=False).height
            )

    def read(self, name: str) -> tuple[Grid, Merged]:
        with _reading():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
            rows = []
            for row in sheet.to_python(skip_empty_area=False):
                checkpoint()
                rows.append(list(map(_text, row)))
            for (number, column), text in self._corrections(name, rows).items():
                check_size(number, column + 1)
                rows += [[] for _ in range(number - len(rows))]
                cells = rows[number - 1]
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            merged = [
                (range(top + 1, min(bottom + 1, len(rows)) + 1), range(left, right + 1))
                for (top, left), (bottom, right) in sheet.merged_cell_ranges
            ]
        return list(enumerate(rows, 1)), merged

    def hidden(self, name: str) -> tuple[set[int], list[str]]:
        """The numbers of the hidden rows, and the letters of the hidden columns that hold anything."""
        with _reading():
            content = self._archive.read(self._part_of(name))
        rows, spans = set(), []
        for tag in _HIDDEN.finditer(content) if b"hidden=" in content else ():
            place = {attribute: int(number) for attribute, number in _PLACE.findall(tag[0])}
            if tag[1] == b"row":
                rows.add(place.get(b"r", 0))
            else:
                spans.append(range(place.get(b"min", 0), place.get(b"max", 0) + 1))
        filled = {cell[1].decode() for cell in _FILLED_CELL.finditer(content)} if spans else set()
        columns = (letters for letters in filled if any(_column_number(letters) in span for span in spans))
        return rows, sorted(columns, key=_column_number)

    def _corrections(self, name: str, rows: list[list[str]]) -> dict[tuple[int, int], str]:
        """The cells that show something other than their bare value, by row number and column index."""
        content, units = self._archive.read(self._part_of(name)), self._units()
        if not units and not _FORMULA_OR_ERROR.search(content):
            return {}
        found: dict[tuple[int, int], str] = {}
        formulas = {}
        for number, column, cell in _cells(content):
            parts = {part.tag.rpartition("}")[2]: part.text or "" for part in cell}
            stored, style = parts.get("v"), cell.get("s", "0")
            if "f" in parts:
                formulas[number, column] = stored
            if cell.get("t") == "e":
                found[number, column] = stored or "#VALUE!"
            elif "f" in parts and (stored is None or (not stored and cell.get("t") != "str")):
                found[number, column] = UNCALCULATED
            elif stored and style in units and isinstance(value := rows[number - 1][column], Numeral):
                found[number, column] = _as_shown(float(value), units[style])
        # XlsxWriter stores 0 for every formula, and asks the spreadsheet program to calculate them.
        asks = self._all("xl/workbook.xml", "calcPr[@fullCalcOnLoad='1']")
        if asks and set(formulas.values()) == {"0"}:
            found |= dict.fromkeys(formulas, UNCALCULATED)
        return found

    def _part_of(self, name: str) -> str:
        sheets = {one.get("name"): one for one in self._all("xl/workbook.xml", "sheet")}
        links = {one.get("Id"): one for one in self._all("xl/_rels/workbook.xml.rels", "Relationship")}
        ids = {tag.rpartition("}")[2]: value for tag, value in sheets[name].items()}
        return "xl/" + links[ids["id"]].attrib["Target"].removeprefix("/").removeprefix("xl/")

    def _units(self) -> dict[str, list[_Section]]:
        """By style, the sections of each number format that shows a unit."""
        custom = self._all("xl/styles.xml", "numFmts/{*}numFmt")
        formats = _BUILT_IN_FORMATS | {one.get("numFmtId", ""): one.get("formatCode", "") for one in custom}
        units = {}
        for index, style in enumerate(self._all("xl/styles.xml", "cellXfs/{*}xf")):
            sections = _sections(formats.get(style.get("numFmtId", "0"), ""))
            if any(section.unit for section in sections):
                units[str(index)] = sections
        return units

    def _all(self, part: str, path: str) -> list[Element]:
        if part not in self._archive.namelist():
            return []
        return list(fromstring(self._archive.read(part)).iterfind(f".//{{*}}{path}"))


@contextmanager
def _reading() -> Iterator[None]:
    from python_calamine import CalamineError

    unpacking = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
    try:
        yield
    except (CalamineError, ParseError, LookupError, ValueError, *unpacking):
        raise UnreadableFile("This is no Excel workbook, or it is damaged.") from None


def _sections(code: str) -> list[_Section]:
    """From a number format such as `[>1.2]0.0" mg/dL H";0.0" mg/dL"`. A currency is no unit."""
    parts = _SECTION.findall(code)
    texts = ["".join(map("".join, _SHOWN_TEXT.findall(part))).strip(" ()[]<>≤≥+-") for part in parts]
    sections = []
    for part, text in zip(parts, texts, strict=True):
        bare = _LITERAL.sub("", part)
        unit = split_flag(" ".join(["1", *text.split()]))[0][2:]
        if not unit and not (_CONDITION.search(code) and len(set(texts)) > 1):
            unit = text  # an L that no condition picks is litres
        # Each comma after the digits shows the number in thousands. A quoted % does not multiply.
        factor = 1000.0 ** -sum(map(len, re.findall(r"(?<=[0#?]),+(?![,0#?])", bare)))
        known = (is_unit(unit) or re.fullmatch(r"[^\W\d]+/[^\W\d].*", unit)) and re.search(
            r"[0#?]|General", bare
        )
        if "%" in bare or ("%" in text and (unit == "%" or not known)):
            factor, unit = 100 if "%" in bare else 1, "%"
        elif known and not re.search(CURRENCY, unit, re.I):
            unit = f" {unit}"
        else:
            unit = ""
        condition = _CONDITION.search(bare)
        sections.append(_Section((condition[1], float(condition[2])) if condition else None, factor, unit))
    return sections


def _as_shown(value: float, sections: list[_Section]) -> Numeral:
    """With the unit of the first section whose condition holds, or else with the format's first unit."""
    fitting = (s for s in sections if not s.condition or _COMPARISONS[s.condition[0]](value, s.condition[1]))
    section = next(one for one in (next(fitting, sections[0]), *sections) if one.unit)
    return Numeral(f"{value * section.factor:.14g}{section.unit}")


def _check(archive: zipfile.ZipFile) -> None:
    """Checks sizes before calamine reads: it holds a sheet as a dense array, however few cells are filled."""
    check_bytes(
        sum(part.file_size for part in archive.infolist()), WORKBOOK_BYTES, "The file unpacks to more"
    )
    if "xl/workbook.xml" not in archive.namelist():
        raise UnreadableFile("This is no XLSX workbook. Save the table as XLSX or CSV.")
    for name in archive.namelist():
        height, letters = 0, set()
        for cell in _FILLED_CELL.finditer(archive.read(name) if name.endswith(".xml") else b""):
            height = max(height, int(cell[2]))
            letters.add(cell[1])
        check_size(height, max((_column_number(one.decode()) for one in letters), default=0))


def _cells(content: bytes) -> Iterator[tuple[int, int, Element]]:
    """A row or cell that does not state its place follows the one before."""
    number = 0
    for _, row in iterparse(io.BytesIO(content)):
        if row.tag.endswith("}row"):
            checkpoint()
            number, place = int(row.get("r", number + 1)), 0
            for cell in row:
                letters = cell.get("r", "").rstrip("0123456789")
                place = _column_number(letters) if letters else place + 1
                yield number, place - 1, cell
            row.clear()


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - 64
    return number


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, timedelta):
        return in_hours(value)
    return Numeral(f"{value:.15g}") if isinstance(value, int | float) else str(value)
