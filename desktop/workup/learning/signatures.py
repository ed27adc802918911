"""What each hypothesis gives in each test: a result, a mark, or the probability of being detected."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from workup.inference.cancelling import checkpoint
from workup.learning.knowledge.cells import MARKS, Notation, read_cell
from workup.learning.knowledge.columns import fills_any
from workup.learning.knowledge.figures import MOST_RESULTS
from workup.learning.knowledge.results import opposite
from workup.model.arrays import Floats
from workup.model.labels import remark_on
from workup.tables.numbers import UnreadableNumber, quantity_in
from workup.tables.spellings import YES, categories, codes
from workup.tables.table import DASHES, InvalidTable, Row, Table, key, number_in
from workup.tables.units import split_unit

_ERROR_ROWS = {
    "detection": r"detection( probability| rate)?|probability of detection|pd|sensitivity",
    "miss": r"(miss|missed detection|false negative)( probability| rate)",
    "false_alarm": r"false[ -](alarms?|positives?)( probability| rate)?|probability of false alarm|pfa?",
    "specificity": r"specificity",
    "error": r"error (probability|rate)",
}
_ENGINEERING_UNIT = re.compile(
    r"[(\[][mkMµu]?(V(dc|ac|DC|AC)?|A|Ω|[Oo]hms?|[Vv]olts?|Hz|W|F|dBm?|bar|psi|Pa)[)\]]$"
)
ALARMS = YES | {"1", "fail", "failed", "f", "abnormal", "bad", "detected", "alarm"}


@dataclass(frozen=True, eq=False)
class Signature:
    results: tuple[str, ...]
    shares: Floats
    """Shaped (hypotheses, results)."""
    can_err: bool = False


def error_rows(table: Table, names: int, described: Collection[int | None]) -> dict[str, Row]:
    """The rows that say how often each test errs, by their key in `_ERROR_ROWS`.

    "False alarm" is a hypothesis if it holds no probability, or fills one of the `described` columns.
    """
    return {
        kind: row
        for row in table.rows
        for kind, pattern in _ERROR_ROWS.items()
        if re.fullmatch(f"({pattern})( %)?", key(row.cells[names] or row.cells[0]))
        and not fills_any(row, described)
        and any(_is_chance(cell) or (number_in(cell) or 0) > 1 for cell in row.cells)
    }


def read_signatures(
    table: Table, rows: Sequence[Row], columns: Sequence[int], errors: Mapping[str, Row], is_matrix: bool
) -> tuple[dict[int, Signature], list[str]]:
    """The columns that tell hypotheses apart, and remarks.

    In a fault matrix (`is_matrix`), an empty cell beside marks means that the test passes, and a number
    between 0 and 1 is a probability of detection. In other tables every cell is a result.
    """
    everything = list(zip(*(row.cells for row in rows), strict=True))
    written = list(zip(*(row.original or row.cells for row in rows), strict=True))
    # Beside 1s and no 0 at all, an empty cell is a 0 in any table.
    only_marks = all(key(cell) in {"", "1", *MARKS} for i in columns for cell in set(written[i]))
    signatures: dict[int, Signature] = {}
    constant, open_ended, marked, chances, literal = [], [], [], [], []
    for column in columns:
        checkpoint()
        heading, cells = table.headings[column], everything[column]
        if is_matrix or only_marks:
            # A cell that says "not known" has been emptied too, but is no pass.
            read = dict(zip(written[column], cells, strict=True))
            read = {text: cell or ("" if text in ("", *DASHES) else "?") for text, cell in read.items()}
            signature = _detections(table, rows, column, list(map(read.__getitem__, written[column])))
        else:
            signature = None
            literal += [heading] * any(map(_is_chance, set(cells)))
        if signature:
            chances += [heading] * signature.can_err
            marked += [heading] * ("" in cells)
        else:
            signature = _results(heading, cells)
        if len(signature.results) < 2 or (is_matrix and not np.ptp(signature.shares, axis=0).any()):
            constant.append(heading)
            continue
        open_ended += [heading] * ("" in cells and heading not in marked[-1:])
        signatures[column] = _with_errors(table, column, signature, errors)
    return signatures, [
        *remark_on("Left out, with fewer than two different results: {}.", constant),
        *remark_on("An empty cell means that every result is equally likely, in: {}.", open_ended),
        *remark_on("An empty cell means that the test does not detect the fault, in: {}.", marked),
        *remark_on("A number between 0 and 1 is the probability of detection, in: {}.", chances),
        *remark_on("Cells are read as results, although they look like probabilities, in: {}.", literal),
    ]


def on_worded_tests(table: Table, signatures: Mapping[int, Signature], beside_repairs: bool) -> list[str]:
    """Beside repairs, or tests that mostly pass or fail, a column of words may describe the faults."""
    worded = [i for i, one in signatures.items() if ALARMS.isdisjoint(map(key, one.results))]
    return remark_on(
        "These are read as tests, although they do not pass or fail: {}. Leave out any that only describes "
        "the faults (--leave-out).",
        (table.headings[i] for i in worded if beside_repairs or 2 * len(worded) <= len(signatures)),
    )


def has_unit(heading: str) -> bool:
    return split_unit(heading)[1] not in ("", "%") or bool(_ENGINEERING_UNIT.search(heading))


@lru_cache(maxsize=65_536)
def _is_chance(cell: str) -> bool:
    try:
        value, notation, _ = read_cell(cell)
    except UnreadableNumber:
        return cell.endswith("%")
    if notation == Notation.WORD:
        return key(cell) not in ("always", "never")  # which are ordinary results too
    return notation == Notation.PER_CENT or 0 < value < 1


def _results(heading: str, cells: Sequence[str]) -> Signature:
    if set(cells) in ({"0", "1"}, {"no", "yes"}):  # most columns of a large matrix
        hit = np.fromiter(map(max(cells).__eq__, cells), float)
        return Signature((str(min(cells)), str(max(cells))), np.column_stack([1 - hit, hit]))
    known = categories(cells)
    if len(known) > MOST_RESULTS:
        raise InvalidTable(
            f"The column “{heading}” has {len(known):,} different results, and a test can have "
            f"{MOST_RESULTS}. Group them, or leave the column out."
        )
    # The last row is the one that a missing value's code of −1 picks.
    choices = np.vstack([np.eye(len(known)), np.full(len(known), 1 / max(len(known), 1))])
    return Signature(tuple(known.values()), choices[codes(cells, known)])


def _detections(table: Table, rows: Sequence[Row], column: int, cells: Sequence[str]) -> Signature | None:
    """Reads a column of marks or probabilities of detection. None if its cells are plain results."""
    found = set(cells) - {""}
    keys, marks = set(map(key, found)), {cell for cell in found if cell.casefold() in MARKS}
    crosses = {cell for cell in marks if cell.casefold() in ("x", "×")}
    if crosses and ({"0", "1"} <= keys or ("" in cells and marks - crosses)):
        raise table.error(
            rows[cells.index(min(crosses))],
            column,
            "Beside other marks, a cross could mean detected, not detected or either. Write 1, 0 or ?.",
        )
    if crosses and marks - crosses:
        return None
    if len(keys) == 1 and "" in cells and (alarm := min(found)) and key(alarm) in ALARMS - {"1"}:
        hit = np.array([bool(cell) for cell in cells], dtype=float)
        return Signature((opposite(alarm) or "pass", str(alarm)), np.column_stack([1 - hit, hit]))
    has_chances = not has_unit(table.headings[column]) and any(map(_is_chance, found))
    if not (marks or has_chances or (keys == {"1"} and "" in cells)):
        return None
    chances = {"": 0.0, "?": 0.5}
    for cell in found - {"?"}:
        if key(cell) in ("fail", "pass"):
            chances[cell] = float(key(cell) == "fail")
            continue
        if (quantity := quantity_in(cell)) and quantity.unit != "%" and not 0 <= quantity.value <= 1:
            return None  # a measurement, such as 0.5 V beside 12 V
        if not quantity and not has_chances and cell not in marks and key(cell) not in YES | {"no", "-"}:
            return None
        chances[cell] = table.parse(rows[cells.index(cell)], column, read_cell).value
    hit = np.array([chances[cell] for cell in cells])
    results = ("no", "yes") if marks or keys & {"yes", "no"} else ("0", "1")
    return Signature(results, np.column_stack([1 - hit, hit]), has_chances)


def _with_errors(table: Table, column: int, signature: Signature, errors: Mapping[str, Row]) -> Signature:
    """Applies the test's own error rates to the cells that are certain."""
    rates = {
        kind: _rate(table, row, column)
        for kind, row in errors.items()
        if row.cells[column] and row.as_written(column)
    }
    if not rates:
        return signature
    count, error = len(signature.results), rates.get("error", 0.0)
    confusion = np.where(np.eye(count, dtype=bool), 1 - error, error / (count - 1))
    if one_sided := sorted(rates.keys() - {"error"}):
        alarms = [place for place, result in enumerate(signature.results) if key(result) in ALARMS]
        if count != 2 or len(alarms) != 1:
            cause = "This needs a test that passes or fails. For other results, use a row named “Error rate”."
            raise table.error(errors[one_sided[0]], column, cause)
        hit = rates.get("detection", 1 - rates.get("miss", error))
        false_alarm = rates.get("false_alarm", 1 - rates.get("specificity", 1 - error))
        confusion = np.array([[1 - false_alarm, false_alarm], [1 - hit, hit]])
        confusion = confusion if alarms == [1] else confusion[::-1, ::-1]
    certain = (signature.shares == 1).any(axis=1, keepdims=True)
    return Signature(
        signature.results, np.where(certain, signature.shares @ confusion, signature.shares), True
    )


def _rate(table: Table, row: Row, column: int) -> float:
    value, form, _ = table.parse(row, column, read_cell)
    if form == Notation.PLAIN and any(cell.endswith(("%)", " %")) for cell in row.cells[:column]):
        value /= 100
    if value > 1 or form in (Notation.MARK, Notation.WORD):
        raise table.error(row, column, f"“{row.cells[column]}” is no probability. Write it as 0.9 or 90%.")
    return value
