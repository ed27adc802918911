"""From a table to a setup, with the builder for its kind: test accuracies, hypotheses or past cases."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from workup.formats.files import UnwritableFile
from workup.formats.model_network import network_beside
from workup.formats.opening import SETUP_EXTENSION
from workup.formats.setup_file import replace_setup
from workup.learning.accuracies.building import from_accuracies
from workup.learning.accuracies.columns import has_accuracies
from workup.learning.hypotheses import from_hypotheses, has_hypotheses
from workup.learning.past_cases import from_past_cases
from workup.learning.recipe import EVEN_ODDS, Built, Recipe, TableKind, threshold_sentence
from workup.model.errors import InvalidSetup
from workup.model.labels import tidy
from workup.model.setup import Setup
from workup.model.stakes import mistakes, with_stakes
from workup.tables.table import InvalidTable, Table

_BUILDERS = {
    TableKind.ACCURACIES: from_accuracies,
    TableKind.HYPOTHESES: from_hypotheses,
    TableKind.CASES: from_past_cases,
}


def guess_kind(table: Table) -> TableKind:
    """From the headings alone."""
    if has_accuracies(table):
        return TableKind.ACCURACIES
    return TableKind.HYPOTHESES if has_hypotheses(table) else TableKind.CASES


def default_title(table: Table) -> str:
    return tidy(Path(table.name).stem.replace("-", " "))


def build(table: Table, recipe: Recipe) -> Built:
    table.require_sound_rows()
    try:
        built = _BUILDERS[recipe.kind](table, recipe)
    except InvalidTable as error:
        raise InvalidTable(" ".join((str(error), *table.unread))) from None
    setup = replace(
        built.setup,
        title=recipe.title or recipe.condition or default_title(table),
        population=recipe.population or built.setup.population,
        sources=(table.name,),
    )
    return staked(replace(built, setup=setup, remarks=(*table.remarks, *built.remarks)), recipe.stakes)


def staked(built: Built, costs: Mapping[str, float]) -> Built:
    """Sets the threshold from the costs of a miss and a false alarm. No costs leave the model as it is."""
    if not costs:
        return built
    if "false_alarm" not in mistakes(built.setup.rule):
        raise InvalidSetup(
            "The costs of a miss and a false alarm need one condition and one threshold. "
            "Of several diagnoses, say which count as present (--present)."
        )
    if len(costs) < 2:
        raise InvalidSetup("Give both the cost of a miss and that of a false alarm.")
    setup = with_stakes(built.setup, costs)
    others = (remark for remark in built.remarks if remark != EVEN_ODDS)
    return replace(built, setup=setup, remarks=(*others, threshold_sentence(costs)))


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
