"""`workup self-test`: drives the real window through several examples, and checks what it shows."""

import json
import multiprocessing
import sys
import tempfile
import traceback
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

import workup
from workup.advice.criteria import PLAN
from workup.advice.decision import decide
from workup.advice.stopping import StopReason
from workup.api.arguments import keeping_earlier
from workup.casework.case import Case
from workup.evaluation.policy_results import Comparison
from workup.evaluation.processes import Processes
from workup.evaluation.simulation.compare import comparison
from workup.formats.opening import open_case
from workup.gui.app import application
from workup.gui.driving import click, click_result, open_example, settle, shown_assessment
from workup.gui.guided.instruction_card import InstructionCard
from workup.gui.main_window import MainWindow
from workup.gui.model.pathways_page import PathwaysPage
from workup.gui.tabs.advice_tab import AdviceTab
from workup.learning.from_table import build
from workup.learning.recipe import Recipe, Structure, TableKind
from workup.model.errors import WorkupError
from workup.model.repairs import FIXED
from workup.tables.files import read_table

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
    scratch = tempfile.TemporaryDirectory()
    folder = Path(scratch.name)
    window = MainWindow(folder / "home")
    window.resize(1360, 846)
    window.show()
    try:
        checks = dict(
            chain(
                _guided(window),
                _repair(window),
                _round(window),
                _work_up(window, screenshot),
                _keep(window, folder),
                _tabs(window),
                _pathway(window, folder),
                _libraries(window),
                _simulate(),
                _learn(folder),
            )
        )
    finally:
        window.close_without_asking()
        scratch.cleanup()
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


def _guided(window: MainWindow) -> Checks:
    open_example(window, "pulmonary-embolism")
    yield "a case opens in Guided", window.workspace.view_name == "guided"
    card = window.workspace.view.guided.card
    for test, state in (("wells", "intermediate"), ("d_dimer", "positive")):
        click_result(window, test, state)
    yield "Guided follows the guideline", card.head.headline.text() == "CT pulmonary angiography"
    click(card.head.why)
    settle(window)
    yield "Guided says why", card.head.reasons.isVisible()
    guided = shown_assessment(window)
    window.workspace.choose_view("details")
    settle(window)
    yield "Details shows the same advice", shown_assessment(window).current is guided.current
    window.workspace.document.empty()
    settle(window)


def _in_guided(window: MainWindow, example: str) -> InstructionCard:
    open_example(window, example)
    window.workspace.choose_view("guided")
    settle(window)
    return window.workspace.view.guided.card


def _repair(window: MainWindow) -> Checks:
    card = _in_guided(window, "car-start")
    while card.said and card.said.kind == "test" and card.entry:
        possible = (state for state, one in card.entry.buttons.items() if one.isEnabled())
        click_result(window, card.said.tests[0], next(possible))
    yield "a repair is advised", bool(card.said and card.said.kind == "repair")
    click_result(window, shown_assessment(window).order_now[0], FIXED)
    yield "a fix closes the case", bool(card.said and card.said.closed)
    window.workspace.document.empty()
    settle(window)


def _round(window: MainWindow) -> Checks:
    card = _in_guided(window, "breathless")
    click_result(window, "chest", "clear")
    tests = set(shown_assessment(window).order_now)
    click(next(iter(card.moves.values())))
    settle(window)
    yield "one click orders a round", len(tests) > 1 and window.workspace.controller.case.pending == tests
    window.workspace.document.empty()
    settle(window)


def _work_up(window: MainWindow, screenshot: str | None) -> Checks:
    view = window.workspace.view.details
    open_example(window, _EXAMPLE)
    window.workspace.choose_view("details")
    yield "the liver example opens", view.decision.headline.text() == "Do not diagnose PBC"
    case = workup.open_case(f"example:{_EXAMPLE}")
    for test, state in _FINDINGS.items():
        click_result(window, test, state)
        case = case.observe(test, state)
    yield "clicked results change the decision", view.decision.headline.text() == "Diagnose PBC"
    expected = workup.assess(case, PLAN).to_dict()
    yield "the window agrees with the library", shown_assessment(window).to_dict() == expected
    yield "a plan arrives", shown_assessment(window).plan is not None
    yield (
        "every step has its SDP",
        sum(s.sdp is not None for s in view.evolution.path.steps) == len(_FINDINGS) + 1,
    )
    if screenshot:
        with keeping_earlier(Path(screenshot)):
            if not window.grab().save(screenshot, "PNG"):
                raise WorkupError(f"{screenshot}: The screenshot cannot be saved there.")
    click_result(window, "ama", "present")
    yield "a decisive result settles the case", shown_assessment(window).stopping.reason is StopReason.SETTLED
    window.undo.trigger()
    settle(window)
    yield "undo takes it back", shown_assessment(window).case.findings == case.findings


def _keep(window: MainWindow, folder: Path) -> Checks:
    before, record = shown_assessment(window).to_dict(), window.workspace.controller.case.record
    window.workspace.document.save_to(folder / "case.workup")
    settle(window)
    window.workspace.document.start(None)
    window.opener.open(str(folder / "case.workup"))
    settle(window)
    yield "a saved case reopens with the same numbers", shown_assessment(window).to_dict() == before
    yield (
        "its record is whole",
        window.workspace.document.path is not None and window.workspace.controller.case.record == record,
    )
    window.workspace.exporting.export_to(report := folder / "report.pdf")
    settle(window)
    yield "a PDF report is exported", report.is_file() and report.read_bytes().startswith(b"%PDF")
    window.workspace.exporting.guides.export(open_case("example:sore-throat"), guide := folder / "guide.html")
    settle(window)
    yield "a guide for phones is written", guide.is_file() and b"Centor" in guide.read_bytes()


def _tabs(window: MainWindow) -> Checks:
    tabs = window.workspace.view.details.tabs
    for index in range(tabs.count()):
        tabs.setCurrentIndex(index)
        settle(window)
        if isinstance(tab := tabs.currentWidget(), AdviceTab):
            yield f"the {tabs.tabText(index)} tab fills", tab.body.isVisible() and tab.dimmer.isHidden()


def _pathway(window: MainWindow, folder: Path) -> Checks:
    window.workspace.show_whole_plan()
    settle(window)
    page = window.model.show_page("Pathways")
    assert isinstance(page, PathwaysPage)
    yield "the plan opens as a pathway", any("Stop: " in text for text in page.view.texts())
    page.export_to(drawing := folder / "pathway.html")
    settle(window)
    yield "the pathway is exported", drawing.is_file() and b"Stop: " in drawing.read_bytes()
    window.to_case.trigger()


def _libraries(window: MainWindow) -> Checks:
    network = window.workspace.controller.case.setup.network
    returned = workup.from_pgmpy(workup.to_pgmpy(network))
    yield (
        "the network survives a round trip through pgmpy",
        all(np.allclose(v.cpt, returned[v.name].cpt) for v in network),
    )


def _simulate() -> Checks:
    case = workup.open_case("example:chest-clinic")
    *_, compared = comparison(case, ["ec2"], cases=20)
    yield (
        "a simulation has figures",
        isinstance(compared, Comparison) and compared.policies["ec2"].cost.value > 0,
    )
    with Processes(2) as processes:
        (in_a_worker,) = processes.map(decide, [case])
        yield "worker processes start", len(multiprocessing.active_children()) >= 2
    yield "a worker process agrees with this one", in_a_worker.posterior == decide(case).posterior


def _learn(folder: Path) -> Checks:
    """Fever tells the two diagnoses apart, and cough does not."""
    counts = {"yes,{},Flu": 9, "no,{},Flu": 1, "yes,{},Cold": 2, "no,{},Cold": 8}
    rows = [row.format(cough) for row, count in counts.items() for cough in ("dry", "wet") * count]
    (path := folder / "cases.csv").write_text("\n".join(["Fever,Cough,Diagnosis", *rows]), encoding="utf-8")
    for structure in (Structure.TAN, Structure.AUTO):  # pgmpy, and scikit-learn
        built = build(
            read_table(path), Recipe(TableKind.CASES, target="Diagnosis", structure=structure, folds=2)
        )
        best = built.setup.network[workup.assess(Case(built.setup)).tests[0].name]
        yield f"a model is learnt from a table ({structure})", best.label == "Fever"
