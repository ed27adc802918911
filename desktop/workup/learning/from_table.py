"""From a table to a setup, with the builder for its kind."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from workup.formats.files import UnwritableFile
from workup.formats.model_network import network_beside
from workup.formats.opening import SETUP_EXTENSION
from workup.formats.setup_file import replace_setup
from workup.learning.accuracies.building import from_accuracies
from workup.learning.diagnosis import diagnosis_named
from workup.learning.hypotheses import from_hypotheses
from workup.learning.kinds import check_past_cases
from workup.learning.knowledge.reading import from_knowledge
from workup.learning.past_cases import from_past_cases
from workup.learning.recipe import (
    EVEN_ODDS,
    KINDS_OF_DIAGNOSES,
    Built,
    OnUnpricedMistakes,
    Recipe,
    TableKind,
    threshold_sentence,
)
from workup.learning.repairs.layout import repair_layout
from workup.learning.repairs.reading import on_unread_repairs, with_plain_costs, with_repairs_of
from workup.learning.urgency import GUARD, UNORDERED, unguarded
from workup.model.errors import InvalidSetup
from workup.model.labels import first_few, tidy
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup
from workup.model.stakes import MOST_PRICED_ACTIONS, action_costs, mistakes, with_action_stakes, with_stakes
from workup.tables.table import NOT_TESTED, InvalidTable, Table

_BUILDERS = {
    TableKind.ACCURACIES: from_accuracies,
    TableKind.KNOWLEDGE: from_knowledge,
    TableKind.HYPOTHESES: from_hypotheses,
    TableKind.CASES: from_past_cases,
}
_NEEDS_ONE_CONDITION = (
    "The costs of a miss and a false alarm need one condition and one threshold. Of several diagnoses, "
    "say which count as present (--present), or what a wrong diagnosis costs (--wrong)."
)


def default_title(table: Table) -> str:
    return tidy(Path(table.name).stem.replace("-", " "))


def build(table: Table, recipe: Recipe) -> Built:
    table.require_sound_rows()
    try:
        if recipe.kind == TableKind.CASES:
            check_past_cases(table, recipe)
        built = _built(table, recipe)
    except InvalidTable as error:
        raise InvalidTable(" ".join((str(error), *table.unread))) from None
    setup = replace(
        built.setup,
        title=recipe.title or recipe.condition or default_title(table),
        population=recipe.population or built.setup.population,
        sources=(table.name,),
    )
    # In a knowledge table a dash means never, and other marks for a missing value are refused.
    remarks = [one for one in table.remarks if recipe.kind != TableKind.KNOWLEDGE or NOT_TESTED not in one]
    built = replace(built, setup=setup, remarks=(*remarks, *built.remarks))
    return staked(built, recipe.stakes)


def _built(table: Table, recipe: Recipe) -> Built:
    builder = _BUILDERS[recipe.kind]
    if recipe.kind not in KINDS_OF_DIAGNOSES:
        return builder(table, recipe)
    layout = repair_layout(table, recipe)
    hints = on_unread_repairs(table, layout, recipe)
    if layout and layout.columns:
        layout.others.refuse_chances()
        layout = with_plain_costs(layout)
    try:
        built = builder(layout.rest, layout.recipe_for_rest(recipe)) if layout else builder(table, recipe)
    except InvalidTable as error:
        raise InvalidTable(" ".join([str(error), *hints])) from None
    built = with_repairs_of(layout, built, recipe) if layout else built
    if not built.setup.repairs and (recipe.give_up is not None or recipe.last_resort):
        raise InvalidTable(
            "Giving up needs repairs, and none were read. Add columns headed Repair and Repair cost, or say "
            "which column names the repairs (--repair)."
        )
    return replace(built, remarks=(*built.remarks, *hints))


def staked(
    built: Built, costs: Mapping[str, float], pairs: Mapping[tuple[str, str], float] | None = None
) -> Built:
    """Prices mistakes, from `Recipe.stakes` and `parse_mistakes`. With neither, the model stays as it is."""
    if not costs and not pairs:
        return built
    if built.setup.repairs:
        raise InvalidSetup(
            "With repairs, a mistake costs the repairs that fail, and needs no price. Say what giving up "
            "costs instead (--give-up)."
        )
    if isinstance(built.setup.rule, MostProbableRule):
        setup, remark = _with_priced_choices(built, built.setup.rule.target, costs, pairs or {})
    elif "false_alarm" not in mistakes(built.setup.rule):
        raise InvalidSetup(_NEEDS_ONE_CONDITION)
    elif costs.keys() != {"miss", "false_alarm"} or pairs:
        raise InvalidSetup("Give both the cost of a miss and that of a false alarm, and no other.")
    else:
        setup, remark = with_stakes(built.setup, costs), threshold_sentence(costs)
    others = (one for one in built.remarks if one != EVEN_ODDS and not isinstance(one, OnUnpricedMistakes))
    return replace(built, setup=setup, remarks=(*others, remark))


def _with_priced_choices(
    built: Built, target: str, costs: Mapping[str, float], pairs: Mapping[tuple[str, str], float]
) -> tuple[Setup, str]:
    """Prices the mistakes of a decision among several diagnoses or actions. Also returns a remark."""
    variable, stops = built.setup.network[target], "Testing stops when it no longer pays."
    if costs.keys() - {"wrong"} and not built.urgency:
        unordered = (
            "A miss and a false alarm need one condition, or actions listed from the most urgent (--urgency)."
        )
        raise InvalidSetup(unordered if variable.parents else _NEEDS_ONE_CONDITION)
    if costs.keys() == {"wrong"} and not pairs:
        # One price for all says nothing of which action is safer, so urgent ones stay guarded.
        setup, price = with_stakes(built.setup, costs), f"Any wrong decision costs {costs['wrong']:,.9g}."
        if built.setup.stop.rule == "posterior":
            stop = replace(setup.stop, rule="posterior")
            return replace(setup, stop=stop), f"{price} {UNORDERED}"
        guard = f" No action {GUARD}." if built.urgency else ""
        return setup, f"{price} {stops}{guard}"
    if len(variable.states) > MOST_PRICED_ACTIONS:
        raise InvalidSetup(
            f"Mistakes can be priced one by one among {MOST_PRICED_ACTIONS} diagnoses, and there are "
            f"{len(variable.states):,}. Give each an action, or mark those that must not be missed."
        )

    def state(name: str) -> str:
        if (found := diagnosis_named(variable, name)) is None:
            raise InvalidSetup(f"“{name}” is not one of: {first_few(variable.states, most=20)}.")
        return found

    prices = action_costs(variable.states, costs, built.urgency)
    for (needed, taken), cost in sorted(pairs.items(), key=lambda pair: bool(pair[0][1])):
        if taken and state(taken) == state(needed):
            raise InvalidSetup(f"“{taken}” where “{needed}” is right is no mistake.")
        prices |= {(state(needed), one): cost for one in ([state(taken)] if taken else variable.states)}
    setup = unguarded(with_action_stakes(built.setup, prices))
    return setup, f"The decision is the one whose mistakes cost least on average. {stops}"


def check_destination(table: Table, path: Path) -> None:
    table.refuse_to_overwrite(path)
    if path.suffix.lower() != SETUP_EXTENSION:
        raise UnwritableFile(f"{path}: The name of a setup file must end in {SETUP_EXTENSION}.")
    table.refuse_to_overwrite(network_beside(path))


def save(setup: Setup, table: Table, path: Path, origin: Path | None = None) -> Path | None:
    """Writes the setup and, beside it, its network; but never over the table.

    `origin` is the setup file that the model was made from, whose comments it takes along.
    Returns the copy that is kept of a different setup that was there.
    """
    check_destination(table, path)
    return replace_setup(setup, path, origin=origin)
