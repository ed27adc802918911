"""`edit`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import msgspec

from workup.api.arguments import CaseSource, case_from, listed, table_from
from workup.api.case import Case, as_guideline, checked_keys, notes
from workup.api.results import Result, fields_of, kept_key, kept_lines
from workup.editing import arcs, states, tables, variables
from workup.editing.added_diagnoses import RuleChange, add_diagnosis
from workup.editing.auxiliary_parents import shown_parents
from workup.editing.binary_tests import set_accuracy
from workup.editing.checks import RefusedEdit
from workup.editing.noisy_or import NoisyOr, set_noisy_or
from workup.editing.prevalence import set_prevalence
from workup.editing.provenance import with_true_origin
from workup.editing.repair_sheet import ASK_GIVE_UP, RepairSheet, gaps_in_repairs
from workup.editing.repairs import remove_repairs
from workup.editing.replaced_variables import edit_remarks
from workup.editing.typed_figures import read_share
from workup.editing.typed_tests import TypedEdit
from workup.formats.files import refuse_to_overwrite
from workup.formats.guideline_file import check_branches
from workup.formats.model_file import ModelFile
from workup.formats.opening import setup_path
from workup.formats.setup_specs import setup_from_spec, spec_from_setup
from workup.model import about
from workup.model.network_changes import NO_RENAMES, Renames, refuse_misfits
from workup.model.setup import Setup, ViewName
from workup.tables.numbers import parse_number, parse_percentage
from workup.wording.editing import rule_remark


@dataclass(frozen=True, repr=False)
class Edited(Result):
    """A model under edit. Every method returns a new one."""

    original: Case
    setup: Setup
    renames: Renames = NO_RENAMES
    output: Path | None = None
    kept: Path | None = None
    origin: Path | None = None
    """The setup file that the model was opened from, whose comments are saved with it."""

    @property
    def case(self) -> Case:
        """The original case under the edited model. Findings that no longer fit are refused by name."""
        case, misfits = self.original.transferred(self.setup, self.renames)
        refuse_misfits(misfits)
        return case

    def save(self, output: str | Path) -> Self:
        """Writes the setup and, beside it, its network and any guideline."""
        if (output := Path(output)).suffix.lower() != ".toml":
            raise RefusedEdit(f"{output.name}: A model is saved as a .toml file.")
        refuse_to_overwrite(self.original.setup.network_source, output, "network")
        return replace(self, output=output, kept=ModelFile(output, self.origin).write(self.setup))

    def set(self, entry: str, probability: float | str) -> Self:
        """`entry` is like "T=+ | D=yes, Age=old". The rest of the row follows in proportion."""
        head, _, given = entry.partition("|")
        (name, state), row = _pair(head), dict(map(_pair, filter(str.strip, given.split(","))))
        if isinstance(probability, str):
            probability = (parse_percentage if "%" in probability else parse_number)(probability)
        return self._then(tables.set_entry(self.setup, name, row, state, probability))

    def set_prevalence(self, prevalence: float | str) -> Self:
        """A share, or text such as "10%", "23% (20-26)" or "46/200". Every test keeps its accuracy."""
        figure = read_share(prevalence) if isinstance(prevalence, str) else (prevalence,)
        return self._then(set_prevalence(self.setup, *figure))

    def set_costs(self, costs: Mapping[str, float]) -> Self:
        return self._then(replace(self.setup, tests=Case(self.setup).with_costs(costs).setup.tests))

    def set_title(self, title: str) -> Self:
        return self._then(replace(self.setup, title=" ".join(title.split()) or self.setup.title))

    def set_version(self, version: str) -> Self:
        """As cases and reports cite it. An empty text removes it."""
        if isinstance(version, float):
            raise RefusedEdit(f'Give the version as text, such as "{version}": as a number, 1.10 is 1.1.')
        return self._then(replace(self.setup, version=" ".join(str(version).split())))

    def set_issued(self, issued: bool = True) -> Self:
        """Once it is saved as issued, it opens in Guided, and only a copy can be edited."""
        return self._then(replace(self.setup, issued=bool(issued)))

    def set_table(self, name: str, rows: Any, sample_sizes: Any = None) -> Self:
        return self._then(tables.set_table(self.setup, name, rows, sample_sizes))

    def set_accuracy(
        self, test: str, sensitivity: float | None = None, specificity: float | None = None
    ) -> Self:
        return self._then(set_accuracy(self.setup, test, sensitivity, specificity))

    def set_noisy_or(self, name: str, effect: str, strengths: Mapping[str, float], leak: float = 0.0) -> Self:
        """`strengths` go by texts like "Flu=yes". A parent that is not named has none."""
        by_parent: dict[str, dict[str, float]] = {p: {} for p in shown_parents(self.setup.network, name)}
        for (parent, state), strength in zip(map(_pair, strengths), strengths.values(), strict=True):
            by_parent.setdefault(parent, {})[state] = strength
        return self._then(set_noisy_or(self.setup, name, NoisyOr(effect, leak, by_parent)))

    def add_variable(
        self, name: str, states: Sequence[str] = ("yes", "no"), parents: Sequence[str] = ()
    ) -> Self:
        return self._then(variables.add_variable(self.setup, name, listed(states), listed(parents)))

    def remove_variable(self, name: str) -> Self:
        return self._then(variables.remove_variable(self.setup, name))

    def rename(self, old: str, new: str) -> Self:
        return self._then(
            variables.rename_variable(self.setup, old, new), Renames({old: " ".join(new.split())})
        )

    def set_test(self, name: str, is_test: bool = True, cost: float | None = None) -> Self:
        return self._then(variables.set_test(self.setup, name, is_test, cost))

    def set_stop(self, **keys: float | str | None) -> Self:
        """Keys of a setup's `[stop]`, such as `give_up` or `cost_per_hour`. None restores the default."""
        return self._then(replace(self.setup, stop=Case(self.setup).with_stop(**keys).setup.stop))

    def set_repairs(self, repairs: object) -> Self:
        """Adds or changes repairs. The first needs `give_up`, and brings the stop rule `fixed`.

        `repairs` is like a setup's `[repairs]`, where a key that is not given stays as it is. Or it is a
        table of repairs by causes, or its file.
        """
        if self.setup.cause and self.setup.stop.give_up is None:
            raise RefusedEdit(f"{ASK_GIVE_UP} It is `give_up` in `stop`.")
        setup = (_with_repair_keys if isinstance(repairs, Mapping) else _with_repair_table)(
            self.setup, repairs
        )
        for remark in gaps_in_repairs(setup):
            notes.warning(remark)
        return self._then(setup)

    def remove_repair(self, name: str) -> Self:
        """With the last repair go the stop rule `fixed` and the last resort."""
        return self._then(remove_repairs(self.setup, [name]).setup)

    def add_state(self, name: str, state: str, like: str | None = None, rule: RuleChange = "keep") -> Self:
        """The state starts at 0%, with the effects of `like`.

        Where the decision is about one condition of `name`, `rule` says how it goes on: "keep" decides on
        that condition alone, "include" counts the state as having it, and "most-probable" names the likeliest
        diagnosis and warns of the condition.
        """
        setup = add_diagnosis(self.setup, name, state, like, rule)
        if remark := rule_remark(self.setup, setup, name, rule):
            others = ' For another rule, give rule="most-probable" or rule="include".'
            notes.warning(remark + others * (rule == "keep"))
        return self._then(setup)

    def remove_state(self, name: str, state: str) -> Self:
        return self._then(states.remove_state(self.setup, name, state))

    def rename_state(self, name: str, old: str, new: str) -> Self:
        renames = Renames(states={name: {old: " ".join(new.split())}})
        return self._then(states.rename_state(self.setup, name, old, new), renames)

    def add_arc(self, parent: str, child: str) -> Self:
        return self._then(arcs.add_arc(self.setup, parent, child))

    def remove_arc(self, parent: str, child: str) -> Self:
        return self._then(arcs.remove_arc(self.setup, parent, child))

    def set_guideline(self, pathway: str | Path | Mapping[str, Any] | None) -> Self:
        """`pathway` is a pathway file, or what one holds as a dict. None leaves the model without one."""
        check_branches(setup := replace(self.setup, guideline=as_guideline(pathway)))
        return self._then(setup)

    def set_instruction(self, action: str, sentence: str) -> Self:
        """What to do after that decision. An empty sentence removes it."""
        setup = replace(self.setup, instructions={**self.setup.instructions, action: sentence})
        kept = {name: text.strip() for name, text in setup.instructions.items() if text.strip()}
        return self._then(replace(setup, instructions=kept))

    def set_view(self, view: ViewName | None) -> Self:
        """The view that its cases open in: "guided", "details", or None for the usual one."""
        return self._then(replace(self.setup, view=view))

    def set_teaching(self, teaching: bool = True) -> Self:
        return self._then(replace(self.setup, teaching=bool(teaching)))

    def to_dict(self) -> dict[str, Any]:
        names = [variable.name for variable in self.setup.network.visible]
        found = {"variables": names, "version": about.version(self.setup), "issued": self.setup.issued}
        return {"output": self.output and str(self.output), **found, **kept_key(self.kept)}

    def summary(self, flags: bool = False) -> list[str]:
        lost = self.original.model.issued and not self.setup.issued
        return [
            f"Wrote {self.output}" if self.output else "Edited, and not saved.",
            f"{about.titled_version(self.setup)}.{' The copy is not issued.' * lost}",
            *kept_lines(self.kept),
        ]

    def __repr__(self) -> str:
        return f"Edited({self.setup.title!r}, variables={len(self.setup.network.visible)})"

    def _then(self, setup: Setup, renames: Renames = NO_RENAMES) -> Self:
        for remark in edit_remarks(self.setup, setup, renames):
            notes.warning(remark)
        step = renames.with_removals(self.setup.network, setup.network)
        return type(self)(
            self.original, with_true_origin(self.setup, setup), self.renames.then(step), origin=self.origin
        )


def edit(
    case: CaseSource | Setup,
    set: Mapping[str, float] | Iterable[Sequence[str]] = (),
    rename: Mapping[str, str] | Iterable[str] = (),
    output: str | Path | None = None,
    *,
    stop: Mapping[str, float | str | None] | Iterable[str] = (),
    repairs: object = None,
    title: str | None = None,
    version: str | None = None,
    issued: bool = False,
    prevalence: float | str | None = None,
    cost: Mapping[str, float] | Iterable[str] = (),
) -> Edited:
    """Starts editing a model. The original is not changed.

    Parameters
    ----------
    case : Case, Setup, str or Path
        A case or setup, its file, or "example:NAME".
    set : dict, optional
        Probabilities by table entry, such as {"T=+ | D=yes": 0.9}. The rest of each row follows in
        proportion. They are set before anything is renamed.
    rename : dict, optional
        New names of variables, by their old ones.
    output : str or Path, optional
        A .toml file to write the edited setup to, with its network beside it.
    stop : dict, optional
        Keys of a setup's `[stop]`, such as {"give_up": 300} or {"cost_per_hour": 60}.
    repairs : dict, DataFrame, str or Path, optional
        Repairs to add or change, with the keys of a setup's `[repairs]`. Or a table of repairs by causes,
        with the chance of a fix in each cell and a column of costs. The first repair needs `give_up`.
    title : str, optional
        The title of the edited model.
    version : str, optional
        The version of the edited model, such as "2". By default it keeps the original's.
    issued : bool, default False
        Marks the edited model as issued. Without it, the copy of an issued model is not issued.
    prevalence : float or str, optional
        The local prevalence of the model's one condition, such as 0.1, "23% (20-26)" or "46/200".
    cost : dict, optional
        New costs of tests, by their names.

    Returns
    -------
    Edited
        With a method for each further edit, the edited `case`, and `save`.

    Examples
    --------
    >>> edited = workup.edit("example:chest-clinic", set={"smoke=yes": 0.2}).rename("dysp", "breathless")
    >>> edited.case.remaining
    ('smoke', 'asia', 'breathless', 'xray')
    """
    original = Case(case) if isinstance(case, Setup) else Case(**fields_of(case_from(case)))
    copy = replace(original.model, issued=bool(issued)) if original.model.issued or issued else original.model
    edited = Edited(original, copy, origin=setup_path(case))
    entries: Iterable[Sequence[Any]] = set.items() if isinstance(set, Mapping) else set
    for entry, probability in entries:
        edited = edited.set(entry, probability)
    if title is not None:
        edited = edited.set_title(title)
    if version is not None:
        edited = edited.set_version(version)
    if prevalence is not None:
        edited = edited.set_prevalence(prevalence)
    if not isinstance(cost, Mapping):
        cost = {name: parse_number(amount) for name, amount in map(_pair, listed(cost))}
    if cost:
        edited = edited.set_costs(cost)
    keys = (
        dict(stop)
        if isinstance(stop, Mapping)
        else dict(map(_stop_key, [stop] if isinstance(stop, str) else stop))
    )
    if keys:
        # The rule `fixed` cannot be set before there is a repair, which then brings it.
        edited = edited.set_stop(**{k: v for k, v in keys.items() if repairs is None or v != "fixed"})
    if repairs is not None:
        edited = edited.set_repairs(repairs)
    for old, new in rename.items() if isinstance(rename, Mapping) else map(_pair, listed(rename)):
        edited = edited.rename(old, new)
    return edited if output is None else edited.save(output)


def _with_repair_keys(setup: Setup, repairs: Any) -> Setup:
    spec = spec_from_setup(setup)
    given = msgspec.to_builtins(spec.repairs)
    for name, keys in repairs.items():
        given[name] = given.get(name, {}) | dict(keys) if isinstance(keys, Mapping) else keys
    spec.repairs = checked_keys({"decision": spec.decision, "repairs": given}).repairs
    spec.stop.rule = "fixed" if given else spec.stop.rule
    return setup_from_spec(spec, setup.network, setup.network_source)


def _with_repair_table(setup: Setup, source: object) -> Setup:
    def adopt(_: str, edited: TypedEdit) -> None:
        sheet.show_setup(edited.setup)

    table, sheet = table_from(source), RepairSheet(adopt)
    table.require_sound_rows()
    sheet.show_setup(setup)
    rows = [table.headings, *((row.as_written(0), *row.cells[1:]) for row in table.rows)]
    for remark in (*table.remarks, *sheet.take_table(rows)):
        notes.warning(remark)
    return sheet.setup


def _stop_key(text: str) -> tuple[str, float | str | None]:
    name, mark, value = (part.strip() for part in text.partition("="))
    if not mark:
        raise RefusedEdit(f"“{name}” has no “=”. Write KEY=VALUE, such as give_up=300.")
    if name in ("rule", "last_resort"):
        return name, value
    return name, None if value == "none" else (parse_percentage if "%" in value else parse_number)(value)


def _pair(text: str) -> tuple[str, str]:
    name, mark, value = text.partition("=")
    if not mark:
        raise RefusedEdit(
            f"“{text.strip()}” has no “=”. Write VARIABLE=STATE, TEST=COST, or OLD=NEW to rename."
        )
    return name.strip(), value.strip()
