"""What a poster says beside its flowchart, so that it can be followed without the app."""

from collections.abc import Iterable
from typing import NamedTuple

from workup.casework import clock
from workup.casework.case import Case
from workup.model import about
from workup.model.adjusted_cut_offs import cut_off_sentence
from workup.model.network import Variable
from workup.model.setup import Setup
from workup.version import __version__
from workup.wording.adjustments import adjustment_sentences, with_reason
from workup.wording.flowchart import Box
from workup.wording.names import action_label, finding_text
from workup.wording.pathway import one_line
from workup.wording.scores import bands, points_text

Pairs = tuple[tuple[str, str], ...]
_LONGEST_SOURCES = 900
"""In characters."""


class Listing(NamedTuple):
    """A small table of names and figures."""

    headings: tuple[str, str]
    rows: Pairs


def scope(case: Case) -> list[str]:
    """Whom a pathway or a comparison is for, and how its start differs from the model's."""
    setup = case.setup
    starts = {
        "Known at the start": [finding_text(setup, finding) for finding in case.findings] or ["no findings"],
        "Unavailable": [with_reason(case, test) for test in setup.in_order(case.unavailable)],
        "Already ordered": [setup.network[test].label for test in case.steps_left if test in case.pending],
        "Only these tests": [setup.network[test].label for test in case.remaining if case.over is not None],
    }
    said = " ".join(f"{what}: {'; '.join(names)}." for what, names in starts.items() if names)
    texts = about.for_whom(case.model), said, *adjustment_sentences(case)
    return [one_line(text) for text in texts if text]


def small_print(setup: Setup, caveats: Iterable[str]) -> list[str]:
    """Without the caveats that `scope` already gives."""
    whom = about.for_whom(setup)
    return [
        one_line(" ".join(caveat for caveat in caveats if caveat not in whom)),
        *[one_line(_sources(setup))] * bool(setup.sources),
        f"Model version {one_line(about.version(setup))}. "
        f"Made with Workup {__version__} on {clock.now():%Y-%m-%d}.",
    ]


def listings(setup: Setup, boxes: Iterable[Box]) -> list[Listing]:
    """How each score or measured value among the boxes gives its result. Scores come first."""
    names = dict.fromkeys(name for box in boxes for name in box.node.order or [box.node.test])
    tests = [setup.network[name] for name in names if name]
    scores = [listing for test in tests if test.checklist for listing in _score(test)]
    return scores + [_ranges(test) for test in tests if not test.checklist and _hides_its_ranges(test)]


def _sources(setup: Setup) -> str:
    """A long list gives only what stands before each colon, to leave the room to the flowchart."""
    names = [source.partition(": ")[0] for source in setup.sources]
    if sum(map(len, setup.sources)) <= _LONGEST_SOURCES or names == list(setup.sources):
        return f"Sources: {' · '.join(setup.sources)}"
    return f"Sources, which the model gives in full: {' · '.join(names)}"


def instructions(setup: Setup, boxes: Iterable[Box]) -> dict[str, tuple[str, str]]:
    """For each action that the boxes end in: its name as they give it, and the setup's sentence."""
    if setup.repairs:
        return {}  # their ends are a fix or the last resort
    ends = {box.node.decision for box in boxes if not (box.node.test or box.node.open_end)}
    return {
        action: (one_line(action_label(setup, action, short=True)), one_line(sentence))
        for action in setup.losses.actions
        if action in ends and (sentence := setup.what_to_do(action))
    }


def _score(test: Variable) -> tuple[Listing, Listing]:
    items = _pairs((item.label, points_text(item)) for item in test.checklist)
    name = one_line(test.label)
    graded = ", one grade of each" * any(item.one_of for item in test.checklist)
    return (
        Listing((f"{name}: add up all that apply{graded}", "Points"), items),
        Listing((f"{name}: the result", "Total"), _pairs(bands(test))),
    )


def _hides_its_ranges(test: Variable) -> bool:
    """Whether its results, as the arrows name them, leave out a cut-off or the unit."""
    named = zip(test.state_labels, test.ranges, strict=False)
    return any(span and not (span.label in label and test.unit in label) for label, span in named)


def _ranges(test: Variable) -> Listing:
    rows = ((label, span.label) for label, span in zip(test.state_labels, test.ranges, strict=True) if span)
    heading = f"{test.label}. {rises}" if (rises := cut_off_sentence(test)) else test.label
    return Listing((one_line(heading), one_line(test.unit) or "Value"), _pairs(rows))


def _pairs(pairs: Iterable[tuple[str, str]]) -> Pairs:
    return tuple((one_line(name), figure) for name, figure in pairs)
