"""Older files hold generated sentences and typed figures among their author's texts. This parts them.

Only what matches to the letter is taken out.
"""

import re
from dataclasses import replace

from workup.model import about
from workup.model.network import Variable
from workup.model.setup import Setup
from workup.model.training import Training

_TESTS_COUNTED = re.compile(r"Built from the accuracies of [\d,]+ tests?\.")
_ACCURACY = re.compile(
    r"With all their findings, \d+-fold cross-validation named the recorded diagnosis in [\d,]+ of [\d,]+ "
    r"cases\. Elsewhere it may do worse\."
)
_ENTERED = "Entered as: "
_FIGURE = re.compile(r"(Prevalence|Sensitivity|Specificity|LR[+−]|(?:True|False) (?:pos|neg)\.) = (.+)")


def with_authors_text(setup: Setup) -> Setup:
    """Without the sentences that `about` says anyway."""
    description, population, caveats = setup.description, setup.population, setup.caveats
    if _TESTS_COUNTED.fullmatch(description):
        description = about.FROM_ACCURACIES
    if population == about.implied_population(setup):
        population = ""
    if teaching := any(map(_says_teaching, caveats)):
        rests = (one.removeprefix(about.TEACHING).lstrip() if _says_teaching(one) else one for one in caveats)
        caveats = tuple(filter(None, rests))
    if training := setup.training:
        description = _without_learning(description, setup, training)
        said = [*about.caveats(replace(setup, caveats=()))]
        if training.cross_validation:
            said.append(about.on_cross_validation(training.cross_validation))
        for sentence in filter(None, said):  # an author may have written on after one
            caveats = tuple(one.removeprefix(f"{sentence} ") for one in caveats if one != sentence)
    if (description, population, caveats) == (setup.description, setup.population, setup.caveats):
        return setup
    teaching = teaching or setup.teaching
    return replace(setup, description=description, population=population, caveats=caveats, teaching=teaching)


def _says_teaching(caveat: str) -> bool:
    return f"{caveat} ".startswith(f"{about.TEACHING} ")


def without_accuracy(caveats: tuple[str, ...]) -> tuple[str, ...]:
    """For when the tables change. A file with no `[training]` has its cross-validation only as a caveat."""
    return tuple(caveat for caveat in caveats if not _ACCURACY.fullmatch(caveat))


def with_entered_apart(variable: Variable) -> Variable:
    """Moves the figures as typed from the last line of the comment to `entered`."""
    comment, _, line = variable.comment.rpartition("\n")
    if variable.entered or not line.startswith(_ENTERED):
        return variable
    figures = [_FIGURE.fullmatch(part) for part in line.removeprefix(_ENTERED).split(" | ")]
    if not all(figures):
        return variable
    return replace(variable, comment=comment, entered={one[1]: one[2] for one in figures if one})


def _without_learning(description: str, setup: Setup, training: Training) -> str:
    """A refit named only those of the grouped diagnoses that its table had."""
    name = "|".join(map(re.escape, training.present))
    grouping = rf"(?: Present stands for: (?:{name})(?:, (?:{name}))*(?: and [\d,]+ more)?\.)?"
    description = re.sub(rf"^{re.escape(about.on_learning(setup)[0])}{grouping} ?", "", description)
    for source in training.updates:
        description = re.sub(rf" ?{re.escape(about.on_update(source))}", "", description).lstrip(" ")
    return description
