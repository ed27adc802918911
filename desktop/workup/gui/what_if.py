"""Copying a case to try "what if", and comparing it with another open case."""

from workup.casework.what_if import WHAT_IF, what_if_copy
from workup.gui.dialogs.frames import Dialog
from workup.gui.jobs import NO_JOB
from workup.gui.widgets.controls import combo_box
from workup.gui.widgets.layouts import row
from workup.gui.widgets.side_by_side import SideBySideTable
from workup.gui.widgets.text import Line, button, label
from workup.gui.workspace import Workspace
from workup.wording.case_comparison import SideBySide, side_by_side


def copy_case(workspace: Workspace) -> None:
    def copy() -> None:
        name, taken = workspace.label, {one.label for one in workspace.others}
        copied = name + WHAT_IF
        while copied in taken:
            copied += "′"
        remark = f"This is a copy of {name}. Change it, then choose Workup → Compare with another case."
        workspace.open_beside(what_if_copy(workspace.controller.case, copied), remark)

    workspace.controller.after_changes(copy)


def compare_cases(workspace: Workspace) -> None:
    if others := [one for one in workspace.others if one.controller.history]:
        workspace.controller.after_changes(lambda: CompareDialog(workspace, others).open())
    else:
        workspace.tell("No other case is open. Open one, or choose Workup → Copy to try “what if”.")


class CompareDialog(Dialog):
    def __init__(self, workspace: Workspace, others: list[Workspace]) -> None:
        super().__init__(workspace, "Compare two cases")
        self._own = workspace.label, workspace.controller.case
        self._others = [(one.label, one.controller.case) for one in others]
        self._worker, self._job = workspace.controller.side_worker, NO_JOB
        self.table = SideBySideTable("The two cases side by side")
        self.choice = combo_box("The case to compare with", (one.label for one in others))
        self.choice.setMaximumWidth(300)
        name = workspace.label
        akin = (
            i for i, o in enumerate(others) if name.startswith(o.label + WHAT_IF) or o.label == name + WHAT_IF
        )
        self.choice.setCurrentIndex(next(akin, 0))
        self.headline = label(role="title", wrap=True)
        close = button("Close", "primary", on_click=self.reject)
        top = row((Line(f"Compare {name}", "heading"), 1), label("with", "muted"), self.choice)
        self.stack(top, self.headline, (self.table, 1), row(None, close))
        self.resize(860, 520)
        self.choice.currentIndexChanged.connect(self._compare)
        self._compare()

    def done(self, result: int) -> None:
        self._job.cancel()
        super().done(result)

    def _compare(self) -> None:
        pair = [self._others[self.choice.currentIndex()], self._own]
        if pair[0][0].startswith(pair[1][0] + WHAT_IF):
            pair.reverse()  # the original comes first
        (one, first), (other, second) = pair
        self._job.cancel()
        self.headline.setText("Comparing…")
        self.table.show_rows([], [])
        self._job = self._worker.run(
            lambda: side_by_side(first, second),
            lambda found: self._show(found, one, other),
            lambda error: self.headline.setText(str(error)),
        )

    def _show(self, found: SideBySide, *names: str) -> None:
        self.headline.setText(found.headline)
        groups = {"Findings that differ": found.findings, "Settings that differ": found.settings}
        self.table.show_groups(names, found.advice, {**groups, **found.models.groups})
