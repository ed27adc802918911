"""`workup build`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workup.building.from_table import build, check_destination, guess_kind, save
from workup.building.recipe import Built, Kind, Recipe, parse_prevalence
from workup.cli.output import print_json, print_table
from workup.formats.files import naming_file
from workup.formats.tables import InvalidTable, read_table
from workup.model.errors import WorkupError
from workup.wording import building

SUMMARY = "Make a setup from a table of test accuracies, hypotheses or past cases."

_ONLY_FOR = {
    "prevalence": (Kind.ACCURACIES, Kind.CASES),
    **dict.fromkeys(("target", "leave_out"), (Kind.HYPOTHESES, Kind.CASES)),
    **dict.fromkeys(("present", "structure", "bins", "folds", "seed"), (Kind.CASES,)),
}


def add_table(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="a CSV, TSV or XLSX file")
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook (default: the first)")


def add_arguments(parser: ArgumentParser) -> None:
    add_table(parser)
    add = parser.add_argument
    add("--output", required=True, metavar="SETUP", help="ending in .toml; the network is written beside it")
    add("--kind", choices=[kind.value for kind in Kind], help="default: guessed from the headings")
    add("--target", metavar="COLUMN", help="the column of diagnoses or classes")
    add(
        "--present",
        metavar="A,B",
        action="append",
        help="group these diagnoses as present, the rest as absent",
    )
    add("--condition", metavar="NAME", default="", help="a name for what is diagnosed")
    add("--prevalence", metavar="P", action="append", help="0.1 or 10%%; NAME=P for one diagnosis of several")
    add("--leave-out", metavar="A,B", action="append", help="columns that are no tests")
    add("--structure", choices=["naive", "tan"], help="naive Bayes (default), or tree-augmented")
    add("--bins", type=int, metavar="N", help=f"ranges for each measurement (default {Recipe.bins})")
    add("--folds", type=int, metavar="N", help=f"for the cross-validation (default {Recipe.folds})")
    add("--seed", type=int, metavar="N", help="for the folds (default 0)")
    add("--title", default="", help="default: the condition, or the table's name")
    add("--population", default="", metavar="TEXT", help="whom the model is meant for")


def run(options: Namespace) -> None:
    table, output = read_table(options.table, options.sheet), Path(options.output)
    check_destination(table, output)
    kind = Kind(options.kind) if options.kind else guess_kind(table)
    recipe = _recipe(options, kind, {*table.headings, *(cell for row in table.rows for cell in row.cells)})
    with naming_file(options.table, InvalidTable):
        built = build(table, recipe)
    save(built.setup, table, output)
    if options.json:
        print_json(
            {
                "output": str(output),
                "kind": kind.value,
                "tests": [test.name for test in built.setup.tests],
                "remarks": built.remarks,
                "caveats": built.setup.caveats,
                "validation": built.validation.to_dict() if built.validation else None,
            }
        )
        return
    guessed = "" if options.kind else " (guessed from the headings; --kind says otherwise)"
    print(f"Read as {building.KIND_TITLES[kind].lower()}{guessed}. {built.setup.description}\n")
    _print_figures(built, kind)
    print("", *(f"- {note}" for note in (*built.remarks, *built.setup.caveats)), sep="\n")
    print(f"\nWrote {output}, and its network beside it.")


def _recipe(options: Namespace, kind: Kind, texts: set[str]) -> Recipe:
    given = {name: value for name, value in vars(options).items() if value is not None}
    for name, kinds in _ONLY_FOR.items():
        if name in given and kind not in kinds:
            raise WorkupError(
                f"--{name.replace('_', '-')} does not apply to {building.KIND_TITLES[kind].lower()}. "
                "If the table holds something else, say so with --kind."
            )

    def names(option: str) -> tuple[str, ...]:
        """A comma parts two names, unless the table has the whole as one."""
        lists = ([text] if text in texts else text.split(",") for text in given.get(option, ()))
        return tuple(name.strip() for own in lists for name in own if name.strip())

    return Recipe(
        kind,
        prevalence=parse_prevalence(";".join(given.get("prevalence", ()))),
        present=names("present"),
        leave_out=names("leave_out"),
        tree=options.structure == "tan",
        **{
            name: given[name]
            for name in ("title", "population", "condition", "target", "bins", "folds", "seed")
            if name in given
        },
    )


def _print_figures(built: Built, kind: Kind) -> None:
    if (validation := built.validation) is None:
        print_table(*building.summary_of_tests(built.setup, kind))
        return
    print(f"{building.accuracy_headline(validation)}. {building.accuracy_caption(validation)}")
    print(building.brier_sentence(validation), end="\n\n")
    headings = ["Recorded \\ named", *validation.diagnoses]
    print_table(headings, building.confusion_rows(validation), numeric=range(1, len(headings)))
    print(f"\nCalibration, for {building.calibration_subject(built.setup)}:")
    print_table(["Predicted", "Observed", "Cases"], building.calibration_rows(validation), numeric=range(3))
