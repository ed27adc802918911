"""Which variable of a setup each column of a table gives."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from workup.entry.checklists import read_item_columns
from workup.entry.column_reader import ColumnReader, variables_under
from workup.model.labels import first_few, remark_on
from workup.model.network import Network, Variable
from workup.model.setup import Setup
from workup.tables.counts import count_column
from workup.tables.table import InvalidTable, Table, key


@dataclass(frozen=True)
class Columns:
    """What each column of a table means to a setup. Each is given by the column's index."""

    findings: Mapping[int, ColumnReader]
    diagnoses: Mapping[int, ColumnReader]
    """What is to be found out. It is never entered as a finding."""
    ignored: tuple[int, ...]
    on_scores: tuple[str, ...] = ()

    @property
    def remarks(self) -> list[str]:
        return [*(remark for reader in self.findings.values() for remark in reader.remarks), *self.on_scores]

    @property
    def readers(self) -> dict[int, ColumnReader]:
        """The readers of both findings and diagnoses, by column."""
        return {**self.findings, **self.diagnoses}

    def on_unused(self, table: Table, used: Collection[int | None]) -> list[str]:
        """The remark on the columns that are no variables, and are not `used` in another way."""
        unused = (table.headings[i] for i in self.ignored if i not in used)
        return remark_on("These columns are not used: {}.", unused)


def variables_named(text: str, network: Network) -> list[Variable]:
    """The variable with exactly this name, or else all whose name or label reads like it."""
    if text in network and not network[text].auxiliary:
        return [network[text]]
    return list(_by_key(network).get(key(text), ()))


@lru_cache(maxsize=1)
def _by_key(network: Network) -> dict[str, list[Variable]]:
    """Kept for the latest network, since a table may have thousands of headings to look up."""
    found = defaultdict(list)
    for v in network.visible:
        for spelling in set(map(key, (v.name, v.label, v.short_label, f"{v.label} {v.unit}"))):
            found[spelling].append(v)
    return found


def match_columns(setup: Setup, table: Table, diagnoses_suffice: bool = False) -> Columns:
    """Matches each heading to a variable by its name or label, ignoring letter case."""
    sought = _sought(setup)
    findings, diagnoses, ignored = {}, {}, []
    seen: dict[str, str] = {}
    for index, heading in enumerate(table.headings):
        named = variables_under(heading, table, lambda name: variables_named(name, setup.network))
        if not named:
            ignored.append(index)
            continue
        if len(named) > 1:
            names = first_few([variable.name for variable in named])
            raise InvalidTable(f"The column “{heading}” could be any of {names}. Head it with one of those.")
        (variable,) = named
        if (first := seen.setdefault(variable.name, heading)) != heading:
            raise InvalidTable(f"The columns “{first}” and “{heading}” both give {variable.label}.")
        if variable.name in sought:
            diagnoses[index] = ColumnReader(table, index, variable, diagnoses=True)
        else:
            findings[index] = ColumnReader(table, index, variable)
    on_scores = read_item_columns(table, setup.network, findings, ignored)
    if not findings and not (diagnoses and diagnoses_suffice):
        raise InvalidTable(
            f"No column of {table.name} is named like a test of this setup. Its columns are: "
            f"{first_few(table.headings)}. The tests are: "
            f"{first_few([setup.network[test.name].label for test in setup.tests])}."
            + "".join(f" {remark}" for remark in on_scores)
        )
    return Columns(findings, diagnoses, tuple(ignored), tuple(on_scores))


def counting_column(setup: Setup, table: Table, columns: Columns, name: str) -> int | None:
    """The column of counts that `name` names; or else that of the model's own table, or a likely one."""
    if not name and setup.training and setup.training.count in table.headings:
        name = setup.training.count
    column = count_column(table, name, columns.ignored)
    if column is not None and column not in columns.ignored:
        raise InvalidTable(f"“{name}” is a variable of the model, so it cannot count the cases.")
    return column


def _sought(setup: Setup) -> set[str]:
    """The diagnoses and the hypotheses that determine them, except those that are tests."""
    names = {*setup.losses.targets, *(condition.variable for condition in setup.conditions)}
    hypotheses = [v.parents[0] for v in map(setup.network.__getitem__, names) if is_function_of_parent(v)]
    return names.union(hypotheses) - set(setup.tests_by_name)


def is_function_of_parent(variable: Variable) -> bool:
    """Whether it has one parent and a deterministic table, as a class has under its hypotheses."""
    return len(variable.parents) == 1 and bool((variable.cpt.max(axis=-1) == 1).all())
