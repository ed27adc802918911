"""The recipe that a setup was learned with: from its record or, for an older file, from its network."""

import re
from dataclasses import fields

from workup.building.recipe import Kind, Recipe, Structure
from workup.model.errors import InvalidSetup
from workup.model.setup import Setup

_LEARNED = re.compile(r"learned from [\d,]+ past cases|that it was learned from|-fold cross-validation named")
_GROUPED = re.compile(r"Present stands for: (.+?)( and [\d,]+ more)?\.(?: |$)")
_OWN_PREVALENCE = "a prevalence that was set separately"


def is_learned(setup: Setup) -> bool:
    """Whether the model came from past cases, and so can be refitted."""
    return setup.training is not None or _learned_target(setup) is not None


def recipe_of(setup: Setup) -> Recipe:
    if (training := setup.training) is None:
        return _inferred(setup)
    shared = {field.name for field in fields(Recipe)} & {field.name for field in fields(training)}
    choices = {name: getattr(training, name) for name in shared}
    choices["structure"] = Structure(training.structure)
    states = setup.network[training.target].states if training.target in setup.network else ()
    if training.present and len(states) == 2:
        # A renamed state goes by its place, and the others by name, as a file may have been reordered.
        choices["grouped_states"] = tuple(sorted(states, key=lambda s: (s == "present") - (s == "absent")))
    return Recipe(Kind.CASES, **choices)


def _texts(setup: Setup) -> str:
    return " ".join((setup.description, setup.population, *setup.caveats))


def _learned_target(setup: Setup) -> str | None:
    """The parent of all other variables, if the setup's own words say that it was learned."""
    network = setup.network
    roots = [name for name, children in network.children.items() if len(children) == len(network) - 1]
    return roots[0] if roots and _LEARNED.search(_texts(setup)) else None


def _inferred(setup: Setup) -> Recipe:
    if (name := _learned_target(setup)) is None:
        raise InvalidSetup(
            f"“{setup.title or 'This model'}” was not learned from past cases by Workup, so it cannot be "
            "refitted. Build a new model from the table instead."
        )
    target, grouped = setup.network[name], _GROUPED.search(setup.description)
    findings = [variable for variable in setup.network if variable is not target]
    own_prevalence = _OWN_PREVALENCE in setup.population
    return Recipe(
        Kind.CASES,
        prevalence=dict(zip(target.states, target.cpt.tolist(), strict=True)) if own_prevalence else {},
        target=name,
        # A list that was cut short would count its other diagnoses as absent.
        present=tuple(grouped[1].split(", ")) if grouped and not grouped[2] else (),
        structure=Structure.TAN if any(len(one.parents) > 1 for one in findings) else Structure.NAIVE,
        bins=max((len(one.ranges) for one in findings if any(one.ranges)), default=None),
    )
