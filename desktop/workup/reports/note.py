"""A few lines of plain text, to paste into a record."""

from datetime import datetime

from workup.reports.facts import Standing, case_title
from workup.reports.summary import decision_card, open_tests, sdp_card, worth_doing
from workup.wording.advice import DISCLAIMER
from workup.wording.names import finding_text

_TESTS_NAMED = 3


def note(standing: Standing, made: datetime) -> str:
    case, assessment = standing.verdict.case, standing.assessment
    setup = case.setup
    decision, sdp = decision_card(standing.verdict), sdp_card(standing)
    findings = [finding_text(setup, finding) for finding in case.findings]
    tests = worth_doing(assessment)[:_TESTS_NAMED] if assessment and not assessment.stop else []
    lines = [
        " · ".join(filter(None, dict.fromkeys([case_title(case), setup.title, f"{made:%Y-%m-%d %H:%M}"]))),
        f"Decision now: {decision.answer}. {decision.sentence} {decision.caption}",
        f"{sdp.question} {sdp.answer}. {sdp.sentence} {sdp.caption}".replace("\n", " ").rstrip(),
        f"Findings: {'; '.join(findings) or 'none yet'}.",
        *open_tests(case),
        *([f"Next, best first: {'; '.join(setup.network[t.name].label for t in tests)}."] if tests else []),
        DISCLAIMER,
    ]
    return "\n".join(lines) + "\n"
