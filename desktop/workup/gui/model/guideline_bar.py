"""The line under a pathway that says whether the model follows it, and changes that."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from workup.formats.guideline_file import check_branches
from workup.gui.model.open_pathways import UNNAMED, OpenPathway
from workup.gui.widgets.controls import line_edit
from workup.gui.widgets.layouts import lay_out, row
from workup.gui.widgets.text import Line, button, tooltip
from workup.gui.workspace import Workspace
from workup.model.errors import WorkupError
from workup.model.pathway import Guideline

_FOR_ONE_CASE = (
    "This plan starts from the case's findings, and a guideline is for every case. "
    "Untick the findings, and start from the plan again."
)


class GuidelineBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._controller, self._draft = workspace.controller, workspace.draft
        self._pathways = pathways = workspace.pathways
        self.standing = Line()
        self.name = line_edit("The guideline's name", hint="Its name, such as NICE NG84")
        self.name.setFixedWidth(28 * self.fontMetrics().horizontalAdvance("0"))
        self.name.textChanged.connect(self._show)
        self._named: tuple[object, str] | None = None
        """The pathway that the field was filled in for, and its name then."""
        self.adopt = button("Make it the guideline", on_click=self._adopt)
        self.adopt.setToolTip(tooltip("Cases of this model then lead with this pathway's next step."))
        self.drop = button("Stop following it", on_click=lambda: self._set(None))
        self.save = button("Save model", on_click=lambda: workspace.document.save_model())
        lay_out(self, row((self.standing, 1), self.name, self.save, self.drop, self.adopt))
        pathways.changed.connect(self._show)
        self._draft.standing_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        one = self._pathways.current
        self.setVisible(one is not None)
        if one is None or self._controller.history is None:
            return
        guideline, is_it = self._controller.case.setup.guideline, one is self._pathways.guideline
        name = self._pathways.as_guideline(one).name
        if self._named != (one, name):
            self._named = one, name
            self.name.setText("" if name.startswith(UNNAMED) else name)
            self.name.setCursorPosition(0)
        differs = not (is_it and self._typed(one) == guideline)
        unsaved = self._draft.unsaved and not self._draft.unapplied
        then = " The model has unsaved edits." * unsaved
        if guideline is None:
            self.standing.say(f"The model has no guideline.{then}")
        elif not is_it:
            self.standing.say(f"The model's guideline is another pathway, “{guideline.name}”.{then}")
        elif differs:
            self.standing.say("", "Edited here only.", " The model's guideline has not changed.")
        else:
            self.standing.say("", "This is the model's guideline.", then)
        self.adopt.setText("Update the guideline" if is_it else "Make it the guideline")
        editable = not self._draft.issued
        self.name.setVisible(editable)
        self.adopt.setVisible(editable and differs)
        self.drop.setVisible(editable and is_it and not differs)
        self.save.setVisible(editable and unsaved and not (is_it and differs))

    def _typed(self, one: OpenPathway) -> Guideline:
        guideline, name = self._pathways.as_guideline(one), " ".join(self.name.text().split())
        return guideline if name in ("", " ".join(guideline.name.split())) else replace(guideline, name=name)

    def _adopt(self) -> None:
        if one := self._pathways.current:
            if one.planned_for and one.planned_for.findings:
                self._pathways.warn(WorkupError(_FOR_ONE_CASE))
            else:
                self._set(self._typed(one))

    def _set(self, guideline: Guideline | None) -> None:
        """An edit of the model, which is applied to the open case at once."""
        try:
            if self._draft.unapplied:
                raise WorkupError("First apply or discard the edits to the model.")
            check_branches(model := replace(self._draft.setup, guideline=guideline))
        except WorkupError as error:
            self._pathways.warn(WorkupError(f"The guideline is not changed. {error}"))
            return
        if guideline and self._pathways.current:
            self._pathways.call(self._pathways.current, guideline.name)
        self._draft.change("Change the guideline", lambda _: model)
        self._controller.change(lambda case: case.transferred(model)[0])
