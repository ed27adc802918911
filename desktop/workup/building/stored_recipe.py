"""The recipe that a setup was learned with, from its record."""

from dataclasses import fields

from workup.building.recipe import Kind, Recipe, Structure
from workup.model.errors import InvalidSetup
from workup.model.setup import Setup


def recipe_of(setup: Setup) -> Recipe:
    if (training := setup.training) is None:
        raise InvalidSetup(
            f"“{setup.title or 'This model'}” has no record of being learned from past cases by Workup, so "
            "it cannot be refitted. Build a new model from the table instead."
        )
    shared = {field.name for field in fields(Recipe)} & {field.name for field in fields(training)}
    choices = {name: getattr(training, name) for name in shared}
    choices["structure"] = Structure(training.structure)
    states = setup.network[training.target].states if training.target in setup.network else ()
    if training.present and len(states) == 2:
        # A renamed state goes by its place, and the others by name, as a file may have been reordered.
        choices["grouped_states"] = tuple(sorted(states, key=lambda s: (s == "present") - (s == "absent")))
    return Recipe(Kind.CASES, **choices)
