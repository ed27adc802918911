"""The grid of diagnoses by findings, without its widget: what each cell shows, and what typing does."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

from workup.editing import diagnosis_rows as rows
from workup.editing.actions import can_have_actions
from workup.editing.diagnoses import with_diagnoses_added, with_diagnoses_removed, with_diagnosis_renamed
from workup.editing.naive_bayes import Shape, positive_result, required_shape
from workup.editing.sheet_cells import (
    COST,
    NAME,
    SOURCE,
    WHOLE_ROW,
    RefusedCell,
    SheetCell,
    SheetLine,
    Unfinished,
    drop_typed,
)
from workup.editing.typed_figures import Form, figure_headings, figures_text, share_text
from workup.editing.typed_scores import score_text
from workup.editing.typed_shares import floor_of, share_cell
from workup.editing.typed_tests import TypedEdit, with_typed_tests
from workup.editing.variables import remove_variables, source_of
from workup.model.cost_units import headed
from workup.model.errors import WorkupError
from workup.model.labels import first_few
from workup.model.network import Variable
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup

_MOST_RESULTS = 5

Adopt = Callable[[str, TypedEdit], None]
"""Takes the name of the step and its outcome, and shows the new setup in the form before it returns."""

Changes = Sequence[tuple[SheetLine, Mapping[str, str]]]
"""Rows, each with the new text of some of its cells, by heading."""

PRIOR, ACTION, WARNING = "Prior", "Action", "Not to be missed"
_READERS = {PRIOR: rows.with_typed_priors, ACTION: rows.with_typed_actions, WARNING: rows.with_typed_warnings}
_HINTS = {
    Form.RATES: ("Such as 86% (83–88)", "Such as 96%"),
    Form.RATIOS: ("Such as 8.2 (5.1–13)", "Such as 0.15"),
    Form.COUNTS: ("TP", "FN", "TN", "FP"),
    Form.SHARES: ("Such as 90%", "Such as 12/40"),
}


def check_source(source: str) -> str:
    return f"Reports still cite “{source}”. Change that if the new figure is from elsewhere."


class Sheet:
    """A row enters the model as soon as it can be read. Until then it keeps its text, and the cause.

    With several diagnoses, the rows about those come first. The last row is always an empty one.
    """

    def __init__(self, adopt: Adopt) -> None:
        self.adopt = adopt
        self.setup: Setup
        self.shape: Shape
        self.chosen_form = Form.RATES
        """For one condition."""
        self.about = {title: SheetLine() for title in _READERS}
        self.lines: list[SheetLine] = []
        self.headings: tuple[str, ...] = ()
        self._titles: dict[SheetLine, str] = {}
        self._cells: dict[tuple[SheetLine, int], SheetCell] = {}
        self._undone_with: tuple[Setup, list[SheetLine]] | None = None

    @property
    def form(self) -> Form:
        return Form.SHARES if self.shape.several else self.chosen_form

    @property
    def test_lines(self) -> list[SheetLine]:
        """The rows of the tests, without the empty last row."""
        return self.lines[len(self._titles) : -1]

    @property
    def titles(self) -> list[str]:
        """The headings as they are shown."""
        figures = self.shape.labels if self.form is Form.SHARES else self.form.value
        return [
            "Finding" if self.shape.several else NAME,
            *figures,
            headed(COST, self.setup.cost_unit),
            SOURCE,
        ]

    def show_setup(self, setup: Setup) -> None:
        if self._undone_with and self._undone_with[0] is setup:
            for line in self._undone_with[1]:
                line.keep_only(())
            self._undone_with = None
        known = {line.name: line for line in self.test_lines}
        unfinished = [line for line in self.lines if not line.name and line not in self._titles]
        self.setup, self.shape = setup, required_shape(setup)
        tests = [known.get(test.name) or SheetLine(test.name) for test in self.shape.tests]
        self._arrange([*tests, *unfinished])

    def undo_with(self, setup: Setup, lines: list[SheetLine]) -> None:
        """The text that these rows hold goes if the model returns to `setup`, as when a paste is undone."""
        self._undone_with = setup, lines

    def restore(self, lines: Sequence[SheetLine], headings: Collection[str]) -> bool:
        """Drops the text of these cells that is not in the model. False if there is none."""
        held = drop_typed(lines, headings)
        self.take([(line, {}) for line in held])
        return bool(held)

    def turn_to(self, form: Form) -> None:
        self.chosen_form = form
        self.show_setup(self.setup)

    def forget_typing(self) -> None:
        self.about, self.lines, self._titles = {title: SheetLine() for title in _READERS}, [], {}

    def cell(self, row: int, column: int) -> SheetCell:
        line, heading = self.lines[row], self.headings[column]
        cell = self.in_model(line, column)
        if heading not in line.typed:
            return cell
        is_refused = line.at in (heading, WHOLE_ROW)
        return cell._replace(text=line.typed[heading], tone="refused" if is_refused else cell.tone)

    def in_model(self, line: SheetLine, column: int) -> SheetCell:
        """The cell without what is typed over it."""
        if (line, column) not in self._cells:
            title = self._titles.get(line)
            made = self._about_cell(title, column) if title else self._test_cell(line, column)
            self._cells[line, column] = made
        return self._cells[line, column]

    def lists_results(self, line: SheetLine) -> bool:
        """Whether the test has other results than positive and negative."""
        return line.name is not None and positive_result(self.setup.network[line.name]) is None

    def diagnosis_at(self, column: int) -> int | None:
        """Its place, if the column is that of one of several diagnoses."""
        return column - 1 if self.shape.several and 0 < column <= len(self.shape.labels) else None

    def hold_up(self) -> tuple[str, bool]:
        """The first reason why the model cannot be used yet, and whether it is a mistake."""
        if faulty := sorted((line for line in self.lines if line.fault), key=lambda line: not line.at):
            return faulty[0].fault, bool(faulty[0].at)
        for what, variable in (("prior", self.shape.condition), ("action", self.shape.actions)):
            places = rows.still_to_give(self.shape, variable)
            if names := [
                self.shape.labels[p] for p in places if what == "action" or not self.shape.condition.cpt[p]
            ]:
                return f"Give the {what} of {first_few(names, 4)}.", False
        return "", False

    def take(self, changes: Changes, step: str = "", edited: TypedEdit | None = None) -> tuple[str, ...]:
        """All the rows that can be read make one step, with `edited` if given. Returns the remarks."""
        edited, steps = edited or TypedEdit(self.setup), [step] * bool(edited)
        column_of = {heading: column for column, heading in enumerate(self.headings)}
        for line, cells in changes:
            typed = line.typed | dict(cells)
            # A pasted row of priors stays whole, since it is scaled to add up to 100%.
            is_whole = line is self.about[PRIOR] and len(cells) == len(self.shape.labels)
            shown = {h: self.in_model(line, column_of[h]).text for h in typed if h in column_of}
            changed = {heading: text for heading, text in typed.items() if text != shown.get(heading, "")}
            line.typed = typed
            line.keep_only(typed if changed and is_whole else changed)
        waiting = [line for line, _ in changes if line.typed]
        for line in (line for line in waiting if line in self._titles):
            try:
                edited = edited.then(TypedEdit(_READERS[self._titles[line]](edited.setup, line.typed)))
            except WorkupError as error:
                _record_fault(line, str(error), error)
            else:
                steps.append(f"Change {self._titles[line]}")
                line.keep_only(())
        tests = [line for line in waiting if line not in self._titles]
        edited = edited.then(self._take_tests(edited.setup, tests, steps))
        self._arrange([*self.lines[len(self._titles) :], *(line for line in tests if line not in self.lines)])
        if steps:
            self.adopt(step or (steps[0] if len(steps) == 1 else f"Change {len(steps):,} rows"), edited)
        return edited.remarks

    def add_diagnosis(self, name: str) -> tuple[str, ...]:
        self.require_no_paper_figures()
        edited = with_diagnoses_added(self.setup, [name])
        self.adopt(f"Add {name}", edited)
        return edited.remarks

    def require_no_paper_figures(self) -> None:
        """A sensitivity that is not in the model yet would have no cell once there are several diagnoses."""
        for line in self.test_lines:
            if not self.shape.several and line.typed.keys() - {NAME, COST, SOURCE}:
                raise Unfinished(f"First mend or remove this row. {line.fault}")

    def rename_diagnosis(self, place: int, name: str) -> None:
        edited, old = with_diagnosis_renamed(self.setup, place, name), self.headings[place + 1]
        new = list(required_shape(edited.setup).headings)[place]
        for line in (line for line in self.lines if old in line.typed):
            line.typed[new] = line.typed.pop(old)
        self.adopt(f"Rename {self.shape.labels[place]}", edited)

    def remove_diagnoses(self, places: Sequence[int]) -> tuple[str, ...]:
        edited = with_diagnoses_removed(self.setup, places)
        self.adopt(f"Remove {first_few([self.shape.labels[place] for place in places], 2)}", edited)
        return (*edited.remarks, *self.take([(line, {}) for line in self.lines if line.typed]))

    def remove_tests(self, lines: Sequence[SheetLine]) -> None:
        if names := [line.name for line in lines if line.name]:
            labels = [self.setup.network[name].label for name in names]
            self.adopt(f"Remove {first_few(labels, 2)}", TypedEdit(remove_variables(self.setup, names)))
        self._arrange([line for line in self.test_lines if line not in lines])

    def _take_tests(self, setup: Setup, lines: list[SheetLine], steps: list[str]) -> TypedEdit:
        edited, outcomes = with_typed_tests(setup, self.form, [(line.name, line.typed) for line in lines])
        remarks, figures = list(edited.remarks), set(self.headings[1:-2])
        for line, outcome in zip(lines, outcomes, strict=True):
            title = self.in_model(line, 0).text or line.typed.get(NAME, "The new row")
            if isinstance(outcome, WorkupError):
                lacking = "changed" if line.name else "in the model yet"
                _record_fault(line, f"{title} is not {lacking}. {outcome}", outcome)
                continue
            steps.append(f"{'Change' if line.name else 'Add'} {title}")
            refigured, source = line.typed.keys() & figures, self.in_model(line, len(self.headings) - 1).text
            if refigured and source and SOURCE not in line.typed and len(lines) == 1:
                remarks.append(check_source(source))
            # Figures that were refused in another form wait until new ones replace them.
            line.keep_only(() if refigured else line.typed.keys() - set(self.headings))
            line.name = outcome
        return TypedEdit(edited.setup, edited.renames, tuple(dict.fromkeys(remarks)))

    def _arrange(self, tests: list[SheetLine]) -> None:
        shape = self.shape
        self.headings = (NAME, *figure_headings(shape, self.form), COST, SOURCE)
        has_actions = shape.actions or (
            isinstance(self.setup.rule, MostProbableRule) and can_have_actions(self.setup)
        )
        shown = [title for title in _READERS if shape.several and (has_actions or title != ACTION)]
        self._titles = {self.about[title]: title for title in shown}
        reachable = {
            *self.headings,
            *shape.headings,
            *(h for form in Form for h in form.value if not shape.several),
        }
        for line in (*self.about.values(), *tests):
            if line.typed.keys() - reachable:  # its column has gone, so it could never be mended
                line.keep_only(reachable)
        self.lines = [*self._titles, *(line for line in tests if line.name or line.typed), SheetLine()]
        self._cells = {}
        self.__dict__.pop("_settings", None)

    @cached_property
    def _settings(self) -> tuple[float, dict[str, float]]:
        return floor_of(self.shape), rows.warning_levels(self.setup, self.shape)

    def _about_cell(self, title: str, column: int) -> SheetCell:
        shape = self.shape
        if column == 0:
            total = rows.prior_total(shape)
            scaled = f"Prior (scaled from {share_text(total)})" if total != 1 else PRIOR
            titles = {PRIOR: scaled, ACTION: shape.actions.label if shape.actions else ACTION}
            return SheetCell(titles.get(title, title), fixed=True, tone="heading")
        if (place := self.diagnosis_at(column)) is None:
            return SheetCell(fixed=True, tone="heading")
        if title == PRIOR:
            return SheetCell(rows.prior_text(shape, place), "Give its prior", place == shape.other, "heading")
        if title == ACTION:
            hint = "Give it" if shape.actions else "Optional" * (place == 0)
            return SheetCell(rows.action_text(shape, place), hint, tone="heading")
        level = self._settings[1].get(shape.condition.states[place])
        return SheetCell(
            "" if level is None else rows.warning_text(level), tone="heading", ticked=level is not None
        )

    def _test_cell(self, line: SheetLine, column: int) -> SheetCell:
        heading = self.headings[column]
        if line.name is None:
            hints = {
                NAME: f"Type a {'finding' if self.shape.several else 'test'}'s name",
                COST: "1",
                SOURCE: "Optional",
            }
            figure_hints = _HINTS[self.form] if column <= len(_HINTS[self.form]) else ()
            return SheetCell(hint=hints.get(heading) or (figure_hints[column - 1] if figure_hints else ""))
        test = self.setup.network[line.name]
        if heading == NAME:
            return SheetCell(test.label)
        if heading == COST:
            return SheetCell(f"{self.setup.test(test.name).cost:.9g}")
        if heading == SOURCE:
            return SheetCell(source_of(self.setup, test.label))
        if self.form is Form.SHARES:
            return SheetCell(share_cell(self.shape, test, column - 1, self._settings[0]))
        if self.lists_results(line):
            return SheetCell(_results_in_a_line(test) if column == 1 else "", fixed=True)
        return SheetCell(figures_text(self.shape, test, self.form)[column - 1])


def _results_in_a_line(test: Variable) -> str:
    if score := score_text(test):
        return " · ".join(f"{total}: {risk}" for total, risk in zip(score.totals, score.risks, strict=True))
    labels = test.state_labels
    shown = labels if len(labels) <= _MOST_RESULTS else (*labels[: _MOST_RESULTS - 2], "…", labels[-1])
    return f"{' · '.join(shown)} {test.unit}".strip()


def _record_fault(line: SheetLine, fault: str, error: WorkupError) -> None:
    """A row that is only unfinished is no mistake, and none of its cells is marked."""
    line.fault = fault
    if isinstance(error, RefusedCell):
        line.at = error.heading
    else:
        line.at = "" if isinstance(error, Unfinished) else WHOLE_ROW
