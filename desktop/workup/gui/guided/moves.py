"""What can be done about an instruction other than entering a result."""

from workup.casework.case import Case
from workup.gui.controller import Change
from workup.wording.guided import cancel_orders, mark_as_ordered, order_text, takes_a_while
from workup.wording.instruction import Instruction


def changes_offered(case: Case, said: Instruction) -> dict[str, Change]:
    """Each under the text of its button."""
    if said.closed and (repair := case.fixed_by):
        return {"Reopen the case": lambda case: case.retract(repair)}
    if said.is_round:
        return {mark_as_ordered(said): lambda case: case.with_pending(said.tests)}
    if not said.tests or (test := case.setup.tests_by_name.get(said.tests[0])) is None:
        return {}
    variable = case.setup.network[test.name]
    if said.kind == "wait" and case.setup.prices_waiting and case.pending > {test.name}:
        return {cancel_orders(case): lambda case: case.with_pending(case.pending, False)}
    if said.kind == "wait":
        return {order_text(variable, True): lambda case: case.with_pending(test.name, False)}
    at_once = not takes_a_while(test)
    asked = test.ask_first or any(map(_is_question, (test.question, variable.label)))
    if at_once and asked and not (variable.checklist or variable.repair):
        return {"Don't know": lambda case: case.with_unavailable(test.name)}
    if variable.repair or (at_once and (variable.checklist or case.setup.repairs)):
        return {"Cannot be done": lambda case: case.with_unavailable(test.name)}
    return {
        "Ordered": lambda case: case.with_pending(test.name),
        "Cannot be done": lambda case: case.with_unavailable(test.name),
    }


def _is_question(text: str) -> bool:
    """A test's `question` can also be a remark, such as which scale a laboratory value is on."""
    return any(mark in text for mark in "?？؟")
