"""What can be done about an instruction other than entering a result."""

from functools import partial

from workup.advice.unavailable import unavailable_with_bearing
from workup.casework.case import Case
from workup.gui.controller import Change
from workup.wording.instruction import Instruction
from workup.wording.names import unasked

_MOST_RESTORED = 3
_AT_ONCE = 10
"""In minutes. A test that takes longer is ordered and awaited, even if it is worded as a question."""


def changes_offered(case: Case, said: Instruction) -> dict[str, Change]:
    """Each under the text of its button."""
    if said.kind == "escalate":
        lost = [name for name in unavailable_with_bearing(case) if name in case.unavailable]
        return {
            f"{unasked(case.setup.network[name].label)} can be done after all": partial(
                Case.with_unavailable, test=name, unavailable=False
            )
            for name in lost[:_MOST_RESTORED]
        }
    if not said.tests or (test := case.setup.tests_by_name.get(said.tests[0])) is None:
        return {}
    if said.kind == "wait":
        return {"Cancel the order": lambda case: case.with_pending(test.name, False)}
    variable = case.setup.network[test.name]
    asked = test.question or test.ask_first or variable.label.endswith("?")
    if asked and test.takes <= _AT_ONCE and not variable.checklist:
        return {"Don't know": lambda case: case.with_unavailable(test.name)}
    return {
        "Ordered": lambda case: case.with_pending(test.name),
        "Cannot be done": lambda case: case.with_unavailable(test.name),
    }
