"""Errors in the window's terms: labels, where the command line needs names."""

import re

from workup.model.errors import MissingDecision, WorkupError
from workup.model.findings import ImpossibleFindings
from workup.model.setup import Setup
from workup.wording.advice import listed
from workup.wording.names import finding_text


def without_options(text: str) -> str:
    """Drops the options of the command line that a sentence names in brackets, as in "(--floor)"."""
    return re.sub(r" \(--[a-z][^()]*\)", "", text)


def refusal(error: WorkupError, setup: Setup | None) -> str:
    if isinstance(error, MissingDecision) and setup:
        missing = listed([setup.network[name].label for name in error.decisions])
        return f"Enter what was decided earlier: {missing}"
    if not isinstance(error, ImpossibleFindings) or setup is None:
        return str(error)
    clash = listed([finding_text(setup, finding) for finding in error.findings])
    if len(error.findings) == 1:
        return f"Not entered. This model holds it impossible: {clash}."
    return f"Not entered. This model holds these impossible together: {clash}. Check them, or take one back."
