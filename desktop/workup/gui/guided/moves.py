"""What can be done about an instruction other than entering a result."""

from workup.casework.case import Case
from workup.gui.controller import Change
from workup.wording.instruction import Instruction

_AT_ONCE = 10
"""In minutes. A test that takes longer is ordered and awaited, even if it is worded as a question."""


def changes_offered(case: Case, said: Instruction) -> dict[str, Change]:
    """Each under the text of its button."""
    if not said.tests or (test := case.setup.tests_by_name.get(said.tests[0])) is None:
        return {}
    if said.kind == "wait":
        return {"Cancel the order": lambda case: case.with_pending(test.name, False)}
    variable = case.setup.network[test.name]
    at_once = test.takes <= _AT_ONCE
    if at_once and variable.checklist:
        return {"Cannot be done": lambda case: case.with_unavailable(test.name)}
    if at_once and (test.ask_first or any(map(_is_question, (test.question, variable.label)))):
        return {"Don't know": lambda case: case.with_unavailable(test.name)}
    return {
        "Ordered": lambda case: case.with_pending(test.name),
        "Cannot be done": lambda case: case.with_unavailable(test.name),
    }


def _is_question(text: str) -> bool:
    """A test's `question` can also be a remark, such as which scale a laboratory value is on."""
    return any(mark in text for mark in "?？؟")
