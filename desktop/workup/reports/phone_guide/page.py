"""Writes the page: the model's description, its steps, and the case that the answers are saved in."""

import base64
import hashlib
import math
from dataclasses import dataclass
from datetime import date
from typing import Any

from workup.casework.case import Case
from workup.casework.outcome import CaseOutcome
from workup.charts.colours import DARK
from workup.entry.typed_values import can_be_negative
from workup.evaluation.processes import Processes
from workup.formats.case_file import ANSWERS_PREFIX, CASE_EXTENSION, case_content
from workup.model import about
from workup.model.adjusted_cut_offs import cut_off_sentence, lowest_value, usual_cut_off
from workup.model.errors import TooLarge, WorkupError
from workup.model.labels import with_full_stop
from workup.model.measurements import NO_UNIT, not_plausible, usual_values
from workup.model.network import Variable
from workup.model.ranges import UNBOUNDED
from workup.model.repairs import FIXED
from workup.reports.phone_guide.answers import lost_with, starting_case
from workup.reports.phone_guide.growth import GuideGrowth
from workup.reports.phone_guide.packing import as_json, size_of
from workup.reports.web_page import TEMPLATES, render_page
from workup.wording import phone_guide as words
from workup.wording.advice import DISCLAIMER
from workup.wording.citation import citation
from workup.wording.guided import question_beside, takes_a_while

MOST_BYTES = 5_000_000
_SECONDS_ALONE = 4.0
"""Shorter work is not worth starting other processes for."""


@dataclass(frozen=True)
class PhoneGuide:
    content: bytes
    steps: int
    whole: bool
    cut: float
    """The share of cases that end without a decision, if a tenth of the answers are unknown."""
    remarks: tuple[str, ...]


def phone_guide(case: Case, most_bytes: int = MOST_BYTES) -> PhoneGuide:
    """It starts from the case's results. Raises `TooLarge` if too many cases would be cut."""
    start = starting_case(case)
    _require_guideline_tests(start)
    fixed = {
        "variables": _variables(start),
        "case": case_content(start).decode(),
        "file": [ANSWERS_PREFIX, CASE_EXTENSION],
    }
    if (room := most_bytes - len(_page(start, fixed)) - size_of({"parts": [], "steps": []})) <= 0:
        raise TooLarge(words.MODEL_TOO_LARGE)
    with Processes(-1, _SECONDS_ALONE) as processes:
        growth = GuideGrowth(start, room, processes)
        growth.grow()
    content = _page(start, fixed | growth.packed.to_dict())
    steps, whole, cut = len(growth.packed), growth.whole, growth.cut
    remarks = words.coverage(steps, whole, cut), *words.starting_sentences(start)
    return PhoneGuide(content, steps, whole, cut, remarks)


def _require_guideline_tests(start: Case) -> None:
    """The guideline would still ask for a test that the model is told to leave out."""
    if (guideline := start.setup.guideline) and start.over is not None:
        wanted = guideline.pathway.tests_read.intersection(start.ranging_over(None).remaining)
        if left_out := start.setup.in_order(wanted - start.over):
            raise WorkupError(words.guideline_needs(start, left_out))


def _page(start: Case, data: dict[str, Any]) -> bytes:
    setup, script = start.model, (TEMPLATES / "guide.js").read_text(encoding="utf-8")
    return render_page(
        "guide.html",
        title=setup.title or "Guide",
        version=about.version(setup),
        description=about.description(setup),
        population=with_full_stop(about.population(setup)),
        not_for=setup.not_for and with_full_stop(setup.not_for),
        starts_from=words.starting_sentences(start),
        caveats=list(filter(None, [with_full_stop(setup.review), *about.caveats(setup)])),
        guideline=setup.guideline and setup.guideline.name,
        validation=citation(setup).text,
        sources=setup.sources,
        disclaimer=DISCLAIMER,
        dark=DARK,
        data=as_json(data),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _variables(start: Case) -> list[dict[str, Any]]:
    """Those that can be asked for: the tests, what they need first, and what raises their cut-offs."""
    setup, network = start.setup, start.setup.network
    needed = (need.variable for needs in setup.prerequisites.values() for need in needs)
    raising = (one.scale.adjusted_cut_off.by for one in network if one.scale.adjusted_cut_off)
    return [
        _variable(start, network[name]) for name in dict.fromkeys([*setup.tests_by_name, *needed, *raising])
    ]


def _variable(start: Case, variable: Variable) -> dict[str, Any]:
    test = start.setup.tests_by_name.get(variable.name)
    described = {
        "name": variable.name,
        "label": variable.label,
        "question": question_beside(test, variable) if test else "",
        "results": variable.state_labels,
        "repair": variable.repair and _fix(start, variable),
        "awaited": bool(test and takes_a_while(test) and not variable.repair),
        "lost": lost_with(start, variable.name),
    }
    return described | (_measurement(start, variable) if any(variable.ranges) else {})


def _fix(start: Case, repair: Variable) -> dict[str, Any]:
    """The result that closes a case, and its outcome as a list of cases shows it."""
    outcome = CaseOutcome(date.min, fixed_by=repair.name)
    return {"result": repair.index_of(FIXED), "outcome": outcome.text(start.model)}


def _measurement(start: Case, variable: Variable) -> dict[str, Any]:
    scale, adjusted = variable.scale, variable.scale.adjusted_cut_off
    found = start.findings_by_name.get(variable.name)
    return {
        "ranges": [span and _ends(span) for span in variable.ranges],
        "spans": [
            f"{span.label} {variable.unit}".strip() if span and not adjusted and span.label != label else ""
            for span, label in zip(variable.ranges, variable.state_labels, strict=True)
        ],
        "items": [[item.name, item.label, item.points, item.one_of] for item in variable.checklist],
        "units": [(variable.unit, 1, 0), *scale.other_units],
        "negative": can_be_negative(variable),
        "note": cut_off_sentence(variable) if variable.unit else NO_UNIT,
        "plausible": [*_ends(scale.plausible), not_plausible(variable) * (scale.plausible != UNBOUNDED)],
        "usual": [*_ends(scale.usual), usual_values(variable) * (scale.usual != UNBOUNDED)],
        "raised": adjusted and {"by": adjusted.by, "times": adjusted.times, "from": usual_cut_off(variable)},
        "lowest": _finite(lowest_value(variable, found)),
    }


def _ends(span: tuple[float, float]) -> list[float | None]:
    return [_finite(end) for end in span]


def _finite(value: float) -> float | None:
    """JSON has no infinity."""
    return value if math.isfinite(value) else None
