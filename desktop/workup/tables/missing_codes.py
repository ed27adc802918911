"""The cells of a column that look like results and stand for none, such as -99 or "unknown".

`code_numbers` judges the numbers and `unknown_words` the words. What is left out gets a remark, and what
could be either is refused.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from workup.inference.cancelling import checkpoint
from workup.model.labels import first_few
from workup.model.network import Variable
from workup.tables.code_numbers import MOST_CODES, Judged, judge_numbers
from workup.tables.codes import code_option, code_text, say_which
from workup.tables.numbers import Numeral, Stated, quantity_in
from workup.tables.spellings import categories
from workup.tables.table import InvalidTable, Table, key, number_in
from workup.tables.unknown_words import is_no_diagnosis, is_unknown, may_abbreviate_unknown, may_mean_healthy

CODE_SHAPE = re.compile(
    r"([-−](1|[789]|9+[5-9]|88+|77+|66+|1111+)|[789]|9+[789]|88+|77+|666+)([.,](0+|9+))?( \D.*| 10\D.*)?"
)


@dataclass(frozen=True)
class MissingCodes:
    cells: frozenset[str] = frozenset()
    remarks: tuple[str, ...] = ()
    code: str = ""
    """The text of `--code` that makes these cells missing. A learned model keeps it."""


def missing_codes(
    table: Table, column: int, variable: Variable | None = None, diagnosis: bool = False
) -> MissingCodes:
    """The cells of a column that stand for a missing value. Raises `InvalidTable` where that is in doubt.

    `variable` is what the column is read as, if there is a model. Its states are never codes.
    """
    heading, counts = table.headings[column], Counter(filter(None, table.cells(column)))
    states = {key(name) for name in (*variable.states, *variable.state_labels)} if variable else set()
    shaped = {cell for cell in counts if _has_code_shape(cell) and not isinstance(cell, Stated)}
    rows = (row for row in table.rows if row.cells[column] in shaped) if shaped else ()
    written = {row.cells[column]: row.as_written(column) for row in rows}
    suspects = [cell for cell in written if key(cell) not in states and _can_be_code(cell, written[cell])]
    verdicts = judge_numbers(heading, counts, suspects, variable, diagnosis)
    words = [cell for cell in counts if cell[0] not in "0123456789" and not isinstance(cell, Stated)]
    words = [cell for cell in words if key(cell) not in states]
    if diagnosis:
        verdicts |= _judge_diagnoses(words, [c for c in counts if verdicts.get(c) is not Judged.CODE])
    elif (unknown := list(filter(is_unknown, words))) and _is_measured(counts.keys() - unknown, variable):
        verdicts |= dict.fromkeys(unknown, Judged.CODE)  # among other words, "unknown" is a result

    def named(verdict: Judged) -> list[str]:
        return list(dict.fromkeys(_bare(cell) for cell, own in verdicts.items() if own is verdict))

    def option(names: Iterable[str], meant: bool) -> str:
        return code_option(heading, {name: name * meant for name in names})

    if doubted := named(Judged.DOUBT):
        raise InvalidTable(
            f"In “{heading}”, {first_few(doubted)} could be a value or the code for a missing one. "
            f"{say_which(option(doubted, True), option(doubted, False))}"
        )
    cells = frozenset(cell for cell, verdict in verdicts.items() if verdict is Judged.CODE)
    remarks, found = [], named(Judged.CODE)
    if found:
        total = sum(counts[cell] for cell in cells)
        remarks.append(
            f"In “{heading}”, {first_few([f'“{name}”' for name in found])} counts as "
            f"{'no diagnosis' if diagnosis else 'missing'} ({total:,} row{'s' * (total > 1)}). "
            f"To keep it, add {option(found, True)}."
        )
    if odd := named(Judged.ODD_VALUE):
        remarks.append(
            f"In “{heading}”, {first_few(odd)} is taken as a value. "
            f"If it means missing, add {option(odd, False)}."
        )
    return MissingCodes(cells, tuple(remarks), code_text(heading, dict.fromkeys(found, "")) if found else "")


def lone_verdict(cell: str, written: str, variable: Variable) -> Judged:
    """The verdict on a single measured value, which only the model can be compared with.

    `cell` has the number and its unit. `written` lacks the unit if that came from a heading.
    """
    if not (_has_code_shape(cell) and _can_be_code(cell, written)):
        return Judged.VALUE
    return judge_numbers(variable.name, {cell: 1}, [cell], variable).get(cell, Judged.VALUE)


def without_missing_codes(table: Table, findings: Iterable[int], diagnosis: int | None = None) -> Table:
    """For learning: the table with those cells emptied, their remarks, and their codes."""
    found = {}
    for column in sorted({*findings, *([] if diagnosis is None else [diagnosis])}):
        checkpoint()
        found[column] = missing_codes(table, column, diagnosis=column == diagnosis)
    return emptied(table, found)


def emptied(table: Table, found: Mapping[int, MissingCodes]) -> Table:
    changes = {
        column: {row.as_written(column): "" for row in table.rows if row.cells[column] in one.cells}
        for column, one in found.items()
        if one.cells
    }
    table = table.with_cells(changes).with_remarks(*(text for one in found.values() for text in one.remarks))
    return replace(table, codes=(*table.codes, *(one.code for one in found.values() if one.code)))


def _judge_diagnoses(words: Collection[str], cells: Collection[str]) -> dict[str, Judged]:
    """The verdict on those `words` that may say that the diagnosis is unknown. `cells` are the column's."""
    verdicts = dict.fromkeys(filter(is_no_diagnosis, words), Judged.CODE)
    verdicts |= dict.fromkeys(filter(may_mean_healthy, words), Judged.DOUBT)
    if short := list(filter(may_abbreviate_unknown, words)):
        # Beside a condition and its absence, a third answer is "unknown". Elsewhere it may be a disease.
        others = categories(cell for cell in cells if cell not in verdicts and cell not in short)
        verdicts |= dict.fromkeys(short, Judged.CODE if len(others) == 2 else Judged.DOUBT)
    return verdicts


def _has_code_shape(cell: str) -> bool:
    return bool(CODE_SHAPE.fullmatch(_bare(cell) if "e+" in cell.lower() else cell))


def _bare(cell: str) -> str:
    """The cell's number without its unit. A word stays as it is."""
    return f"{quantity.value:.15g}" if (quantity := quantity_in(cell)) else cell


def _can_be_code(cell: str, written: str) -> bool:
    """A positive number that was typed with a unit or a flag is a value."""
    bare = isinstance(written, Numeral) or number_in(written) is not None
    return bool(quantity_in(cell)) and (bare or written[0] in "-−")


def _is_measured(cells: Collection[str], variable: Variable | None) -> bool:
    if variable:
        return any(variable.ranges)
    quantities = [quantity_in(cell) for cell in cells]
    return all(quantities) and (len(cells) > MOST_CODES or any(q and q.value % 1 for q in quantities))
