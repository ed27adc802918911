"""Sentences on diagnoses that no test tells apart."""

from collections.abc import Sequence
from itertools import compress
from weakref import WeakKeyDictionary

import numpy as np

from workup.advice.ambiguity import Isolation
from workup.advice.assessment import Assessment
from workup.model.labels import first_few
from workup.model.losses import TIE
from workup.model.setup import Setup
from workup.wording.advice import listed
from workup.wording.names import diagnosis_label, means_absent
from workup.wording.numbers import counted, percent

ALIKE = "="
"""Marks the members of an ambiguity group."""
_NONE_TELLS = "No test that is left tells"
_MATERIAL = 0.05
_MOST_NAMED, _MOST_GROUPS = 5, 8
_rivals: WeakKeyDictionary[Assessment, dict[str, float]] = WeakKeyDictionary()
"""The instruction and the verdict each ask several times."""


def rivals(assessment: Assessment) -> dict[str, float]:
    """The members of the leader's ambiguity group that are worth naming, likeliest first.

    A member is left out where the findings have made it unlikely. Empty if that leaves the leader alone,
    or if the diagnosis is merely present or absent.
    """
    if assessment not in _rivals:
        _rivals[assessment] = _worth_naming(assessment)
    return _rivals[assessment]


def _worth_naming(assessment: Assessment) -> dict[str, float]:
    setup, differential = assessment.case.setup, assessment.current.differential
    if not setup.diagnosis:
        return {}
    variable, chances = setup.network[setup.diagnosis], np.fromiter(differential.values(), float)
    if len(chances) == 2 and any(map(means_absent, variable.state_labels)):
        return {}
    leader = chances.argmax()
    worth_naming = chances >= min(_MATERIAL, chances[leader] / 2)
    if not variable.parents:
        # Rare only by its prior: if the leader proves wrong, this is the one to try.
        as_at_first = chances[leader] * variable.cpt / variable.cpt[leader]
        worth_naming |= (chances > 0) & (np.abs(chances - as_at_first) <= TIE * chances)
    # The group is looked at last, since on some networks it costs an elimination.
    if worth_naming.sum() < 2 or not assessment.ambiguous:
        return {}
    names = set(compress(differential, worth_naming))
    named = {name: chance for name, chance in assessment.ambiguous.items() if name in names}
    return named if len(named) > 1 else {}


def group_sentence(assessment: Assessment) -> str:
    """As in "No test that is left tells these apart: Fuse 65% and Relay 35%." Empty without `rivals`."""
    if not (group := rivals(assessment)):
        return ""
    setup, chances = assessment.case.setup, list(group.values())
    named = [f"{diagnosis_label(setup, name)} {percent(group[name])}" for name in list(group)[:_MOST_NAMED]]
    if rest := chances[_MOST_NAMED:]:
        named.append(f"{len(rest):,} more with {percent(sum(rest))}")
    if assessment.case.over is None and setup.repairs:
        none = "Nothing that is left to try tells"
    elif assessment.case.over is not None:
        none = "None of the chosen tests tells"
    else:
        none = _NONE_TELLS if assessment.case.remaining else "No test is left to tell"
    return f"{none} these apart: {listed(named)}."


def alike_note(marked: int, group: int) -> str:
    """The key to `ALIKE`, where that many of the group are listed."""
    more = f" and {group - marked:,} more" * (group > marked)
    return f"{ALIKE} {_NONE_TELLS} these{more} apart." * bool(marked)


def isolation_sentences(setup: Setup, found: Isolation) -> list[str]:
    """The share that is isolated, then the groups and the tests that add nothing, where there are any."""
    has_tests = len(setup.tests) > len(setup.repairs)
    sentences = [_share_sentence(setup, found) if has_tests else "There are no tests, only repairs."]
    if found.groups and has_tests:
        count = counted(len(found.groups), "ambiguity group")
        sentences.append(f"No test tells these apart ({count}): {_groups_text(setup, found.groups)}.")
    if found.groups and found.with_repairs is not None:
        sentences.append(_repairs_sentence(setup, found, found.with_repairs))
    if found.redundant:
        labels = first_few([setup.network[name].label for name in found.redundant])
        adds, them = ("adds", "it") if len(found.redundant) == 1 else ("add", "them")
        sentences.append(
            f"{counted(len(found.redundant), 'test')} {adds} nothing, since the others tell as much "
            f"without {them}: {labels}."
        )
    return sentences


def _groups_text(setup: Setup, groups: Sequence[Sequence[str]]) -> str:
    named = [first_few([diagnosis_label(setup, name) for name in group]) for group in groups]
    return first_few(named, _MOST_GROUPS, "; ")


def _repairs_sentence(setup: Setup, found: Isolation, left: Sequence[Sequence[str]]) -> str:
    if not left:
        return "Trying repairs tells the causes apart."
    if left == found.groups:
        return "No repair tells the causes apart either, so the same repairs serve for each."
    return f"Trying repairs tells the causes apart, except: {_groups_text(setup, left)}."


def _share_sentence(setup: Setup, found: Isolation) -> str:
    # Where tests can err, a diagnosis that stands alone can still be mistaken for another.
    caution = " Tests can err, so this is not how often the answer is right." * found.tests_can_err
    noun = "cause" if setup.repairs else "diagnosis"
    if not found.groups:
        return f"Each {noun} differs from every other in some test: 100% are isolated.{caution}"
    share = percent(found.share)
    sentence = f"{share} of cases are isolated: their {noun} differs from every other in some test."
    if found.class_share is not None and found.class_share > found.share:
        assert setup.class_variable
        sentence += f" For “{setup.class_variable.label}” alone, it is {percent(found.class_share)}."
    return sentence + caution
