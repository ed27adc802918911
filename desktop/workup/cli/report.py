"""`workup report`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from workup.charts.qt_libraries import require_qt
from workup.cli.arguments import add_case, case_from
from workup.cli.output import print_json
from workup.formats.files import refuse_to_overwrite, write_atomically

SUMMARY = "Write a case's report as PDF, HTML, CSV, JSON or a short note."


def add_arguments(parser: ArgumentParser) -> None:
    add_case(parser)
    parser.add_argument(
        "--output", required=True, metavar="FILE", help="ending in .pdf, .html, .csv, .json or .txt"
    )


def run(options: Namespace) -> None:
    # Imported late: the other commands need not wait for it.
    from workup.reports.facts import gather
    from workup.reports.kinds import kind_of

    output = Path(options.output)
    refuse_to_overwrite(options.file, output, "case")
    kind = kind_of(output)
    case = case_from(options)
    refuse_to_overwrite(case.setup.network_source, output, "case")
    if kind.draws:
        _start_qt()
    write_atomically(output, kind.encode(gather(case)))
    if options.json:
        print_json({"output": str(output)})
    else:
        print(f"Wrote {output}")


def _start_qt() -> None:
    if sys.platform == "linux":
        # Even if a display is named: Qt aborts on one that is gone, as after a remote login.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_qt(offscreen_will_do=True)
    from PySide6.QtWidgets import QApplication

    from workup.charts.fonts import choose_font

    if QApplication.instance() is None:
        choose_font(QApplication(sys.argv[:1]))
