"""`workup self-test`: drives the real window through an example, and checks what it shows."""

import json
import sys
import traceback
from collections.abc import Iterator

import workup
from workup.advice.stopping import StopReason
from workup.gui.app import application
from workup.gui.driving import click_result, open_example, settle, shown_assessment
from workup.gui.main_window import MainWindow
from workup.model.errors import WorkupError

_EXAMPLE = "liver-pbc"
_FINDINGS = {
    "sex": "female",
    "age": "age51_65",
    "itching": "present",
    "spleen": "present",
    "jaundice": "absent",
}

Checks = Iterator[tuple[str, bool]]


def self_test(screenshot: str | None, as_json: bool) -> int:
    application()
    raised: list[BaseException] = []
    # Qt hands exceptions in slots to the hook and carries on, so they would pass unnoticed.
    hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: raised.append(error)
    window = MainWindow()
    window.resize(1360, 846)
    window.show()
    try:
        checks = dict(_work_up(window, screenshot))
    finally:
        window.close()
        sys.excepthook = hook
        for error in raised:
            traceback.print_exception(error)
    checks["nothing raised an exception"] = not raised
    passed = all(checks.values())
    if as_json:
        print(json.dumps({"passed": passed, "checks": checks}, indent=2))
    else:
        print("\n".join(f"{'ok    ' if good else 'FAILED'} {name}" for name, good in checks.items()))
    return 0 if passed else 1


def _work_up(window: MainWindow, screenshot: str | None) -> Checks:
    view = window.view
    open_example(window, _EXAMPLE)
    yield "the liver example opens", view.decision.headline.text() == "Do not diagnose PBC"
    case = workup.open_case(f"example:{_EXAMPLE}")
    for test, state in _FINDINGS.items():
        click_result(window, test, state)
        case = case.observe(test, state)
    yield "clicked results change the decision", view.decision.headline.text() == "Diagnose PBC"
    yield (
        "the window agrees with the library",
        shown_assessment(window).to_dict() == workup.assess(case).to_dict(),
    )
    yield (
        "every step has its SDP",
        sum(s.sdp is not None for s in view.evolution.path.steps) == len(_FINDINGS) + 1,
    )
    if screenshot and not window.grab().save(screenshot, "PNG"):
        raise WorkupError(f"{screenshot}: The screenshot cannot be saved there.")
    click_result(window, "ama", "present")
    yield "a decisive result settles the case", shown_assessment(window).stopping.reason is StopReason.SETTLED
    window.undo.trigger()
    settle(window)
    yield "undo takes it back", shown_assessment(window).case.findings == case.findings
