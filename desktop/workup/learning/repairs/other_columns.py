"""Whether a column with an unknown heading is a test, or describes the repairs."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from workup.learning.knowledge.cells import MARKS
from workup.learning.knowledge.columns import holds_shares
from workup.learning.signatures import ALARMS, has_unit
from workup.model.labels import remark_on
from workup.tables.spellings import NO
from workup.tables.table import InvalidTable, OnReading, Table, key, number_in

_OF_SUCCESS = re.compile(r"\b(fix(e[sd])?|success\w*|cure[sd]?|(re)?solve[sd]|effective|repair\w*)\b")


class OtherColumns(NamedTuple):
    """By their headings."""

    descriptions: tuple[str, ...] = ()
    """They are left out."""
    chances: tuple[str, ...] = ()
    """They may say how often a repair works."""
    tests: tuple[str, ...] = ()
    """They stand after the repairs, but look like tests."""

    def refuse_chances(self) -> None:
        if self.chances:
            raise InvalidTable(
                f"“{self.chances[0]}” may say how often each repair works. If so, head it Success. Or else "
                "say that it is a test (--add), gives the priors (--prior), or is neither (--leave-out)."
            )

    @property
    def remarks(self) -> list[str]:
        left_out = (
            "These stand after the repairs, and are taken to describe them: {}. Name any that is a test "
            "(--add) or gives the priors (--prior)."
        )
        kept = (
            "These stand after the repairs, and are read as tests: {}. Leave out any that only describes "
            "the repairs (--leave-out)."
        )
        said = (*remark_on(left_out, self.descriptions), *remark_on(kept, self.tests))
        return list(map(OnReading, said))


def other_columns(
    table: Table, unknown: Sequence[int], after: Collection[int], has_tests_before: bool, has_chances: bool
) -> OtherColumns:
    """Sorts the `unknown` columns into descriptions, possible chances of a fix, and tests.

    Those `after` the repairs are tests only where no test stands before the repairs.

    They must then pass or fail, or hold shares that are unlikely to be the chances of a fix.
    """
    shares = [i for i in unknown if _could_be_chances(table, i)]
    late = [i for i in shares if i in after]
    chances = [i for i in shares if _OF_SUCCESS.search(key(table.headings[i]))]
    chances = [] if has_chances else chances or late * (has_tests_before or len(late) == 1)
    left = [i for i in unknown if i in after and i not in chances]
    tests = [i for i in left if not has_tests_before and (i in late or _passes_or_fails(table, i))]
    groups = ([i for i in left if i not in tests], chances, tests)
    return OtherColumns(*(tuple(table.headings[i] for i in group) for group in groups))


def _could_be_chances(table: Table, column: int) -> bool:
    are_small = all((number_in(cell) or 0) <= 100 for cell in table.cells(column))
    return are_small and not has_unit(table.headings[column]) and holds_shares(table, column)


def _passes_or_fails(table: Table, column: int) -> bool:
    cells = set(map(key, table.cells(column)))
    return cells <= {"", "0", "1", "pass", *NO, *MARKS} or not cells.isdisjoint(ALARMS - {"1"})
