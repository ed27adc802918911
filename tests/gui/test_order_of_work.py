"""What the instruction waits for comes first, and is done once."""

from dataclasses import replace

import workup
from workup.advice import assessment as assessing
from workup.advice.evolution import Step
from workup.gui.advising import Advice, advise
from workup.gui.driving import settle
from workup.wording.instruction import instruction


def planned_case():
    case = replace(workup.open_case("example:blue-baby"), criterion="plan")
    for name in case.remaining[:2]:
        case = case.observe(name, case.setup.network[name].states[0])
    return case


def calls_of(monkeypatch, calls, owner, name):
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(name) or real(*a, **k))


def test_the_plan_is_made_once_on_the_assessments_own_work_and_before_the_plots_steps(window, monkeypatch):
    case, calls = planned_case(), []
    calls_of(monkeypatch, calls, assessing, "make_plan")
    calls_of(monkeypatch, calls, assessing, "Preposterior")
    calls_of(monkeypatch, calls, Step, "with_sdp")
    window.cases.add(lambda new: new.document.begin(case))
    settle(window)
    assert calls == ["make_plan", "with_sdp", "with_sdp"]


def test_advice_that_was_paused_when_final_goes_on_with_the_plot_alone(monkeypatch):
    case, calls = planned_case(), []
    final = next(advice for advice in advise(case, (), Advice()) if advice.final)
    calls_of(monkeypatch, calls, assessing, "sdp_estimates")
    resumed = list(advise(case, (), final))
    assert not calls
    assert all(advice.final is final.final for advice in resumed)
    assert all(step.sdp for step in resumed[-1].steps)


def test_a_question_to_ask_first_is_shown_before_the_plan():
    case = replace(workup.open_case("example:printer-fault"), criterion="plan", futures=600)
    stages = advise(case, (), Advice())
    early = next(advice for advice in stages if advice.instruction)
    assert early.assessment.awaits_plan
    assert early.instruction == instruction(next(advice.final for advice in stages if advice.final))


def test_a_case_off_screen_stops_at_its_instruction_and_goes_on_when_it_is_back(window):
    for case in (planned_case(), workup.open_case("example:chest-clinic")):
        window.cases.add(lambda new, case=case: new.document.begin(case))
    settle(window)
    behind = window.cases.workspaces[0]
    final = behind.controller.advice.final
    assert [step.sdp is not None for step in behind.controller.advice.steps] == [False, False, True]
    window.cases.switch_to(behind)
    settle(window)
    assert behind.controller.advice.final is final
    assert all(step.sdp for step in behind.controller.advice.steps)


def test_a_change_to_a_paused_case_gets_advice_for_the_changed_case_only(window):
    for case in (planned_case(), workup.open_case("example:chest-clinic")):
        window.cases.add(lambda new, case=case: new.document.begin(case))
    settle(window)
    controller, advised = window.cases.workspaces[0].controller, set()
    controller.advice_changed.connect(lambda advice: advice.current and advised.add(advice.current.case))
    controller.change(lambda case: case.retract(case.findings[-1].variable))
    settle(window)
    assert controller.advice.final
    assert [len(case.findings) for case in advised] == [1]
