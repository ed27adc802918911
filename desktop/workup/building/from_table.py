"""From a table to a setup, by whichever of the three ways suits it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from workup.building.accuracies import from_accuracies, has_accuracies
from workup.building.hypotheses import from_hypotheses, has_hypotheses
from workup.building.past_cases import from_past_cases
from workup.building.recipe import Built, Kind, Recipe
from workup.formats.files import UnwritableFile
from workup.formats.opening import SETUP_EXTENSION
from workup.formats.setup_file import write_setup
from workup.formats.tables import Table
from workup.model.labels import tidy
from workup.model.setup import Setup

_BUILDERS: Mapping[Kind, Callable[[Table, Recipe], Built]] = {
    Kind.ACCURACIES: from_accuracies,
    Kind.HYPOTHESES: from_hypotheses,
    Kind.CASES: from_past_cases,
}


def guess_kind(table: Table) -> Kind:
    """From the headings alone."""
    if has_accuracies(table):
        return Kind.ACCURACIES
    return Kind.HYPOTHESES if has_hypotheses(table) else Kind.CASES


def default_title(table: Table) -> str:
    return tidy(Path(table.name).stem.replace("-", " "))


def build(table: Table, recipe: Recipe) -> Built:
    table.require_sound_rows()
    built = _BUILDERS[recipe.kind](table, recipe)
    setup = replace(
        built.setup,
        title=recipe.title or recipe.condition or default_title(table),
        population=recipe.population or built.setup.population,
        sources=(table.name,),
    )
    return replace(built, setup=setup, remarks=(*table.remarks, *built.remarks))


def check_destination(table: Table, path: Path) -> None:
    table.refuse_to_overwrite(path)
    if path.suffix.lower() != SETUP_EXTENSION:
        raise UnwritableFile(f"{path}: The name of a setup file must end in {SETUP_EXTENSION}.")
    table.refuse_to_overwrite(path.resolve().with_suffix(".network.json"))


def save(setup: Setup, table: Table, path: Path) -> None:
    """Writes the setup and, beside it, its network; but never over the table."""
    check_destination(table, path)
    write_setup(setup, path)
