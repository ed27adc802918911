"""Enters findings, and first asks whether one that replaces a result corrects it or follows it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from workup.casework.case import Case
from workup.gui.controller import Controller
from workup.gui.dialogs.questions import choose
from workup.model.findings import Finding
from workup.wording.times import later_result_question

LATER, CORRECTION = "Later result", "Correction"


def enter_findings(
    parent: QWidget,
    controller: Controller,
    findings: Sequence[Finding],
    on_sent: Callable[[], None] = lambda: None,
) -> None:
    """`on_sent` runs once the change has gone to the controller, so never after Cancel."""

    def send(later: bool) -> None:
        controller.change(lambda case: case.enter(*findings, later=later))
        on_sent()

    def replacing(case: Case) -> list[Finding]:
        return [finding for finding in findings if finding.variable in case.repeatable]

    def ask_or_send() -> None:
        if again := replacing(controller.case):
            answers = {LATER: partial(send, True), CORRECTION: partial(send, False)}
            choose(
                parent, "Later result or correction", later_result_question(controller.case, again), answers
            )
        else:
            send(False)

    if not controller.changing:
        ask_or_send()
        return
    # Earlier changes are still under way. This one keeps its turn, and sees only then what it replaces.
    held_back = False

    def enter_if_new(case: Case) -> Case:
        nonlocal held_back
        held_back = bool(replacing(case))
        return case if held_back else case.enter(*findings)

    controller.change(enter_if_new)
    controller.after_changes(lambda: ask_or_send() if held_back else on_sent())
