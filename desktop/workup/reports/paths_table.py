"""Each case's path through a validation, as a spreadsheet."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from workup.evaluation.validation.results import Validated
from workup.formats.files import UnwritableFile, write_atomically
from workup.reports.spreadsheet import csv_file, csv_text, workbook_file
from workup.wording.alerts import MUST_NOT_MISS, passed_figures
from workup.wording.validation import decision_text, path_text


def path_headings(result: Validated) -> list[str]:
    return [
        *("Row", "Diagnosis", "Decision", "Right", "Probability of the diagnosis", "Tests", "Cost", "Path"),
        *("Stop reason", "SDP", "SDP is"),
        *("Decision with all findings", "Right with all findings", "Probability with all findings", "Agrees"),
        "Fold" if result.options.folds else "Learned from",
        *[MUST_NOT_MISS] * bool(result.setup.must_not_miss),
    ]


def path_rows(result: Validated) -> Iterator[list[object]]:
    for path in result.paths:
        stop, full = (
            [decision_text(result, one.action), one.right, one.probabilities[path.truth]]
            for one in (path.at_stop, path.with_all)
        )
        yield [
            *(path.row, result.diagnoses[path.truth], *stop, len(path.steps), path.cost, path_text(path)),
            *(path.stop_reason.value, path.sdp.value, "exact" if path.sdp.exact else "estimated"),
            *(*full, path.agrees, path.fold or (None if result.seen is None else False)),
            *[passed_figures(path.setup, path.must_not_miss)] * bool(result.setup.must_not_miss),
        ]


def check_paths_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise UnwritableFile(f"{path}: The name of a table of paths must end in .csv or .xlsx.")


def write_paths(result: Validated, path: Path) -> None:
    check_paths_name(path)
    rows: list[Sequence[object]] = [path_headings(result), *path_rows(result)]
    write_atomically(
        path, workbook_file(rows) if path.suffix.lower() == ".xlsx" else csv_file(csv_text(rows))
    )
