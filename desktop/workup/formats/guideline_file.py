"""A setup's guideline in a pathway file: whether it is complete, and where a save puts it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from workup.advice.pathways.annotated import annotate
from workup.casework.case import Case
from workup.formats import limits
from workup.formats.files import naming_file, read_bytes
from workup.formats.model_network import OwnFile, guideline_beside, named_guideline
from workup.formats.pathway_file import guideline_json, read_guideline, read_pathway
from workup.inference.partial_results import NOT_DONE
from workup.model.errors import InvalidSetup, TooLarge, WorkupError
from workup.model.pathway import GUIDELINE, Guideline, InvalidPathway, Pathway, Steps
from workup.model.setup import Setup


def pathway_named(source: str | Path, case: Case) -> tuple[str, Pathway]:
    """A pathway that the case can follow, with its name: the model's guideline, or a file under its stem."""
    if source != GUIDELINE:
        return Path(source).stem, read_pathway(source, case)
    if (guideline := case.setup.guideline) is None:
        raise InvalidPathway("This model has no guideline. Name a pathway file instead.")
    with naming_file(f"The guideline “{guideline.name}”", InvalidPathway):
        annotate(case, guideline.pathway)
    return guideline.name, guideline.pathway


def check_branches(setup: Setup) -> None:
    """Refuses a guideline in which a possible result has no branch. `Setup` cannot: it takes inference."""
    if setup.guideline and (missing := _missing_branches(setup, setup.guideline.pathway)):
        error = InvalidPathway.missing_branch(missing[0][:-1], *missing[0][-1])
        raise InvalidSetup(f"In the guideline “{setup.guideline.name}”: {error}")


def guideline_file(setup: Setup, path: Path, named: Path | None) -> Path | OwnFile | None:
    """The file for the setup at `path` to name: one that holds its guideline already, or one to write.

    `named` is the guideline of the setup file that the model comes from.
    """
    if (guideline := _with_open_ends(setup)) is None:
        return None
    content = None
    with suppress(WorkupError):
        if named and read_guideline(named) == guideline:
            if _can_stay(named, path):
                return named
            if guideline.name != named.stem:  # a name that is only the file's would be lost in a copy
                content = read_bytes(named, limits.PATHWAY_BYTES)  # with its notes for readers
    file = guideline_beside(path)
    return OwnFile("guideline", file, content or guideline_json(guideline, file))


def _can_stay(named: Path, path: Path) -> bool:
    """Another setup's own file would change under this one, and one outside its folder can be left behind."""
    if ".guideline" in named.name:
        return named == guideline_beside(path)
    return named == named_guideline(path) or named.is_relative_to(path.resolve().parent)


def _with_open_ends(setup: Setup) -> Guideline | None:
    """An edit of the tables can make a result possible that has no branch. The file must still open."""
    if setup.guideline is None:
        return None
    pathway = setup.guideline.pathway
    for steps in _missing_branches(setup, pathway):
        pathway = pathway.with_node(tuple(state for _, state in steps), Pathway(unfinished=True))
    return replace(setup.guideline, pathway=pathway)


def _missing_branches(setup: Setup, pathway: Pathway) -> list[Steps]:
    """The ways to the results that can occur and have no branch."""
    network = setup.network
    gaps: list[Steps] = [
        [*steps, (node.test, state)]
        for steps, node in pathway.walk()
        if node.test
        for state in network[node.test].states
        if state not in node.results
    ]
    if not gaps:
        return []
    tests = list(dict.fromkeys(test for steps in gaps for test, _ in steps))
    results = np.full((len(gaps), len(tests)), NOT_DONE, dtype=np.int32)
    for row, steps in zip(results, gaps, strict=True):
        for test, state in steps:
            row[tests.index(test)] = network[test].index_of(state)
    try:
        _, log_evidence = (
            Case(setup).inference.over_partial_results(setup.losses.scopes, tests).solve(results)
        )
    except TooLarge:
        return []  # a case that meets such a result leaves the guideline, and says so
    return [steps for steps, possible in zip(gaps, np.isfinite(log_evidence), strict=True) if possible]
