"""`build`."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from workup.advice.ambiguity import Isolation, isolation
from workup.api.arguments import CaseSource, Codes, case_from, listed, names_in_table, table_from
from workup.api.case import Case
from workup.api.results import Block, PrintedTable, Result, data_frame, fields_of, kept_key, kept_lines
from workup.formats.files import naming_file
from workup.formats.opening import setup_path
from workup.inference.cancelling import followed_by
from workup.learning import from_table, recipe
from workup.learning.cost_table import with_costs
from workup.learning.kinds import sole_kind
from workup.learning.recipe import (
    KINDS_OF_DIAGNOSES,
    Recipe,
    Structure,
    TableKind,
    parse_cost,
    parse_floor,
    parse_mistakes,
    parse_prevalence,
    prevalence_size,
    recipe_of,
)
from workup.learning.refitting import refit
from workup.learning.repairs.giving_up import has_default_give_up, with_default_give_up
from workup.model import about
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.tables.patients import patient_column
from workup.tables.table import InvalidTable, Table, key
from workup.wording import building
from workup.wording.ambiguity import isolation_sentences

_MOST_LISTED = 40
"""Of the tests in the summary, so that the remarks below them are seen."""
_ONLY_FOR = {
    "prevalence": (TableKind.ACCURACIES, TableKind.CASES),
    **dict.fromkeys(("target", "leave_out", "add"), (*KINDS_OF_DIAGNOSES, TableKind.CASES)),
    **dict.fromkeys(
        ("floor", "prior", "action", "urgency", "repair", "give_up", "last_resort"), KINDS_OF_DIAGNOSES
    ),
    **dict.fromkeys(
        ("present", "count", "group", "structure", "bins", "folds", "seed", "like"), (TableKind.CASES,)
    ),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Built(recipe.Built, Result):
    """A model made from a table."""

    table: Table
    kind: TableKind
    kind_guessed: bool
    output: Path | None = None
    kept: Path | None = None
    """The copy of a different setup that `output` replaced."""
    origin: Path | None = None
    """The setup file that was refitted, whose comments are saved with it."""

    @property
    def case(self) -> Case:
        """A case of this model, with no findings."""
        return Case(self.setup)

    @cached_property
    def isolation(self) -> Isolation | None:
        """How well the tests tell the diagnoses apart. None for one condition."""
        return isolation(self.setup)

    def save(self, output: str | Path) -> "Built":
        """Writes the setup and, beside it, its network."""
        kept = from_table.save(self.setup, self.table, Path(output), self.origin)
        return replace(self, output=Path(output), kept=kept)

    def to_dict(self) -> dict[str, Any]:
        repairs = self.setup.repairs
        return {
            "output": self.output and str(self.output),
            "kind": self.kind.value,
            "tests": [test.name for test in self.setup.tests if test.name not in repairs],
            **({"repairs": list(repairs), "give_up": self.setup.stop.give_up} if repairs else {}),
            "remarks": list(self.remarks),
            "caveats": list(about.caveats(self.setup)),
            "validation": self.validation and json.loads(json.dumps(self.validation.to_dict())),  # as lists
            **(self.isolation.to_dict() if self.isolation else {}),
        } | kept_key(self.kept)

    def to_frame(self) -> Any:
        """One row for each test or repair."""
        network = self.setup.network
        rows = ([t.name, network[t.name].label, network[t.name].states, t.cost] for t in self.setup.tests)
        return data_frame(rows, ["name", "label", "states", "cost"]).set_index("name")

    def summary(self, flags: bool = False) -> Iterator[Block]:
        guessed = f" (guessed from the table; {'--kind' if flags else '`kind`'} says otherwise)"
        title = building.kind_title(self.setup, self.kind).lower()
        yield f"Read as {title}{guessed * self.kind_guessed}. {about.description(self.setup)}\n"
        if (validation := self.validation) is None:
            headings, rows = building.summary_of_tests(self.setup, self.kind)
            if rows:
                yield from _first_rows(
                    headings, rows, len(rows) if self.kind == TableKind.ACCURACIES else _MOST_LISTED
                )
            if self.setup.repairs:
                yield from [""] * bool(rows)
                yield from _first_rows(*building.summary_of_repairs(self.setup), _MOST_LISTED)
            if self.isolation and rows:
                share, *others = isolation_sentences(self.setup, self.isolation)
                yield from (
                    "",
                    building.giving_up_sentence(self.setup) if self.setup.repairs else share,
                    *others,
                )
        else:
            yield f"{building.accuracy_headline(validation)}. {building.accuracy_caption(validation)}"
            yield f"{building.brier_sentence(validation)}\n"
            headings = ["Recorded \\ named", *validation.diagnoses]
            yield PrintedTable(headings, building.confusion_rows(validation), range(1, len(headings)))
            yield f"\nCalibration, for {building.calibration_subject(self.setup)}:"
            yield PrintedTable(
                ["Predicted", "Observed", "Cases"], building.calibration_rows(validation), range(3)
            )
        yield from ("", *(f"- {note}" for note in (*self.remarks, *about.caveats(self.setup))))
        if self.output:
            yield from ("", f"Wrote {self.output}, and its network beside it.", *kept_lines(self.kept))

    def __repr__(self) -> str:
        tests = len(self.setup.tests) - len(self.setup.repairs)
        return f"Built({self.setup.title!r}, kind={self.kind.value!r}, tests={tests})"


def _first_rows(headings: list[str], rows: list[list[str]], most: int) -> Iterator[Block]:
    yield PrintedTable(headings, rows[:most])
    if len(rows) > most:
        yield f"… and {len(rows) - most:,} more."


def build(
    table: object,
    output: str | Path | None = None,
    *,
    sheet: str | None = None,
    code: Codes | None = None,
    kind: str | None = None,
    target: str | None = None,
    present: object = None,
    condition: str = "",
    prevalence: float | Mapping[str, float] | Iterable[str] | None = None,
    leave_out: Iterable[str] | None = None,
    count: str | None = None,
    group: str | None = None,
    structure: str | None = None,
    bins: int | None = None,
    folds: int | None = None,
    seed: int | None = None,
    title: str = "",
    population: str = "",
    like: "CaseSource | Built | None" = None,
    add: Iterable[str] | None = None,
    costs: object = None,
    miss: float | None = None,
    false_alarm: float | None = None,
    wrong: float | None = None,
    mistake: Mapping[str, float | Mapping[str, float]] | Iterable[str] | None = None,
    prior: str | None = None,
    action: str | None = None,
    urgency: Iterable[str] | None = None,
    floor: float | str | None = None,
    repair: str | None = None,
    give_up: float | str | None = None,
    last_resort: str | None = None,
    progress: Callable[[float], object] = lambda _: None,
) -> Built:
    """Makes a model from a table of test accuracies, diagnoses by findings, hypotheses or past cases.

    Parameters
    ----------
    table : DataFrame, str or Path
        A data frame, or a CSV, TSV or XLSX file.
    output : str or Path, optional
        A .toml file to write the setup to. The network is written beside it.
    sheet : str, optional
        The workbook's sheet. By default the first that holds data.
    code : dict or list of str, optional
        What cells mean, by column: `{"Fever": {1: "yes", 2: "no"}, "CRP": {-99: None}}`, or texts such as
        "Fever:1=yes,2=no".
    kind : {"accuracies", "knowledge", "hypotheses", "cases"}, optional
        What the table holds. By default a guess. A table that could be of several kinds is refused.
    target : str, optional
        The column of diagnoses or classes. By default a guess.
    present : str or list of str, optional
        The diagnoses that count as having the condition. The others count as not having it.
    condition : str, optional
        A name for what is diagnosed.
    prevalence : float, str or dict, optional
        Such as 0.1 or "23% (20-26)", or a share for each of several diagnoses. By default the table's.
    leave_out : list of str, optional
        Columns that are no tests.
    count : str, optional
        The column that says how many cases each row stands for, or "none" for one each.
    group : str, optional
        The column that tells which rows are of one patient. Those stay in one fold, and do not count as
        independent. By default an identifier that repeats; "none" takes each row as another patient.
    structure : {"auto", "naive", "tan"}, default "auto"
        Chosen by validation, naive Bayes, or tree-augmented naive Bayes.
    bins : int, optional
        The ranges for each measurement. By default up to 10 under "auto", and otherwise 4.
    folds : int, default 5
        The folds of the cross-validation. 0 skips it, and leaves `validation` None.
    seed : int, default 0
        The seed of the folds and of "auto".
    title : str, optional
        By default the condition, or the table's name.
    population : str, optional
        Whom the model is meant for.
    like : Case, Built, str or Path, optional
        A learned model to refit. It gives the choices that are not made here, and keeps its costs, rule and
        labels.
    add : list of str, optional
        Columns that become tests although they look like identifiers, or are new to `like`.
    costs : DataFrame, str or Path, optional
        A table of the tests' costs.
    miss, false_alarm : float, optional
        What these mistakes cost, in the unit of the tests' costs. Together they set the threshold. Between
        actions, they are the costs of each step too little and too much urgency.
    wrong : float, optional
        What a wrong diagnosis or action costs, unless another option prices that mistake.
    mistake : dict or list of str, optional
        Costs by what is right and then by what is decided: `{"emergency": {"GP": 900}}`, or texts such as
        "emergency as GP=900". `{"emergency": 900}` prices every other decision.
    prior : str, optional
        The column of priors or failure rates, or "none". By default found by its heading.
    action : str, optional
        The column of each diagnosis's action or replaceable unit, or "none". By default found by its heading.
    urgency : list of str, optional
        The actions, most urgent first. By default their names tell, if they are the usual ones.
    floor : float or str, optional
        How often a result that the table calls certain is wrong, as 0.02 or "2%". By default 0.001 for
        "knowledge" and 0 for "hypotheses".
    repair : str, optional
        The column of each diagnosis's repair, or "none". By default one that is headed Repair, Fix, Remedy or
        the like, if the table has their costs too.
    give_up : float or str, optional
        With repairs, what the last resort costs. By default the table's row Last resort says, or else it is
        ten times the dearest repair, and at least twice all of them together.
    last_resort : str, optional
        What to do on giving up, as in "Call the supplier".
    progress : callable, optional
        Called with the share of the work that is done.

    Returns
    -------
    Built
        With `case`, `setup`, `remarks` and, for past cases, `validation`.

    Examples
    --------
    >>> import pandas as pd
    >>> fever = ["yes"] * 8 + ["no"] * 10 + ["yes"] * 2
    >>> cases = pd.DataFrame({"fever": fever, "flu": ["yes"] * 10 + ["no"] * 10})
    >>> built = workup.build(cases, target="flu", structure="naive")
    >>> built.validation.accuracy.value
    0.8
    >>> round(workup.assess(built.case, observe={"fever": "yes"}).posterior["flu"]["yes"], 2)
    0.75
    """
    given = {name: value for name, value in locals().items() if name in _ONLY_FOR and value is not None}
    for name, value, choices in (
        ("kind", kind, tuple(TableKind)),
        ("structure", structure, tuple(Structure)),
    ):
        if value is not None and value not in choices:
            raise WorkupError(f"`{name}` is one of {', '.join(choices)}, and cannot be “{value}”.")
    read = table_from(table, sheet, code)
    if output is not None:
        from_table.check_destination(read, Path(output))
    prices = None if costs is None else table_from(costs)
    with naming_file(_name(table, read), InvalidTable):
        chosen = TableKind(
            kind
            or (sole_kind(read, str(target or ""), str(repair or "")) if like is None else TableKind.CASES)
        )
    pairs = parse_mistakes(mistake if isinstance(mistake, Mapping) else listed(mistake or ()))
    choices_made = replace(
        _recipe(read, chosen, given), title=title, population=population, condition=condition
    )
    earlier = None if like is None else case_from(like.case if isinstance(like, Built) else like).model
    with naming_file(_name(table, read), InvalidTable), followed_by(progress):
        if earlier is None:
            model = from_table.build(read, choices_made)
        else:
            model = _refitted(earlier, read, choices_made, given)
    stakes = {"miss": miss, "false_alarm": false_alarm, "wrong": wrong}
    model = from_table.staked(model, {name: cost for name, cost in stakes.items() if cost is not None}, pairs)
    if prices:
        with naming_file(_name(costs, prices), InvalidTable):
            setup, on_costs = with_costs(model.setup, prices)
        others = (remark for remark in model.remarks if not isinstance(remark, recipe.OnDefaultCosts))
        model = replace(model, setup=setup, remarks=(*others, *on_costs))
        model = with_default_give_up(model) if has_default_give_up(model) else model
    guessed = not kind and like is None
    built = Built(**fields_of(model), table=read, kind=chosen, kind_guessed=guessed, origin=setup_path(like))
    return built if output is None else built.save(output)


def _name(source: object, table: Table) -> str | Path:
    return source if isinstance(source, str | Path) else table.name


def _refitted(setup: Setup, table: Table, made: Recipe, given: dict[str, Any]) -> recipe.Built:
    """The choices that were `given` take the place of the stored ones; columns to leave out add to them."""
    stored = recipe_of(setup)
    if made.target and key(made.target) != key(stored.target):
        column = table.column(made.target)
        headings = (stored.target if i == column else heading for i, heading in enumerate(table.headings))
        if stored.target in table.headings and table.headings[column] != stored.target:
            raise InvalidTable(f"This model's diagnosis is “{stored.target}”. Build a new model for another.")
        table = replace(table, headings=tuple(headings))
    changes = {name: getattr(made, name) for name in given.keys() - {"like", "add", "target", "leave_out"}}
    if (group := patient_column(table, made.group)) is not None:
        changes["group"] = table.headings[group]
    if "prevalence" in changes:
        changes["prevalence_size"] = made.prevalence_size
    left_out = (*stored.leave_out, *(table.headings[table.column(name)] for name in made.leave_out))
    if made.condition:
        named = replace(setup.network[stored.target], label=made.condition, short_label="")
        setup = replace(setup, network=setup.network.with_variables([named]))
    setup = replace(setup, title=made.title or setup.title, population=made.population or setup.population)
    asked = replace(stored, leave_out=tuple(dict.fromkeys(left_out)), **changes)
    return refit(setup, table, recipe=asked, add=made.add)


def _recipe(table: Table, kind: TableKind, given: dict[str, Any]) -> Recipe:
    for name in given:
        if kind not in _ONLY_FOR[name]:
            raise WorkupError(
                f"--{name.replace('_', '-')} does not apply to {building.KIND_TITLES[kind].lower()}. "
                "If the table holds something else, say so with --kind."
            )
    prevalence = given.get("prevalence", ())
    if isinstance(prevalence, Mapping):
        prevalence = [f"{name}={share}" for name, share in prevalence.items()]
    return Recipe(
        kind,
        prevalence=parse_prevalence(typed := ";".join(map(str, listed(prevalence)))),
        prevalence_size=prevalence_size(typed),
        present=names_in_table(table, given.get("present", ())),
        leave_out=names_in_table(table, given.get("leave_out", ())),
        add=names_in_table(table, given.get("add", ())),
        structure=Structure(given.get("structure", Recipe.structure)),
        target=str(given.get("target", "")),
        prior=str(given.get("prior", "")),
        action=str(given.get("action", "")),
        urgency=names_in_table(table, given.get("urgency", ())),
        floor=parse_floor(str(given["floor"])) if "floor" in given else None,
        repair=str(given.get("repair", "")),
        give_up=parse_cost(str(given["give_up"]), "giving up") if "give_up" in given else None,
        last_resort=str(given.get("last_resort", "")).strip(),
        count=str(given.get("count", "")),
        group=str(given.get("group", "")),
        **{name: given[name] for name in ("bins", "folds", "seed") if name in given},
    )
