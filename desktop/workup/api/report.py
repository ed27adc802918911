"""`report`."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workup.api.adjusting import Adjust
from workup.api.arguments import CaseSource, Findings, Names, case_from, keeping_earlier
from workup.api.results import Written
from workup.formats.files import refuse_to_overwrite, write_atomically
from workup.model.errors import WorkupError
from workup.qt_libraries import require_qt
from workup.reports.paper import DEFAULT_PAPER, paper_named


def report(
    case: CaseSource,
    output: str | Path,
    *,
    observe: Findings = (),
    likelihood: Findings = (),
    findings: Iterable[str] = (),
    meant: Iterable[str] = (),
    over: Names | None = None,
    adjust: Adjust = (),
    author: str | None = None,
    paper: str = DEFAULT_PAPER,
    for_patient: bool = False,
    of_model: bool = False,
) -> Written:
    """Writes the report of a case.

    Parameters
    ----------
    case : Case, str or Path
        A case, a setup file, a saved case or "example:NAME".
    output : str or Path
        Its extension gives the format: .pdf, .html, .csv, .json, or .txt for a note for the health record.
    observe, likelihood, findings, meant, over, adjust
        As for `assess`.
    author : str, optional
        Takes the place of the case's own.
    paper : {"a4", "letter"}
        The page size.
    for_patient : bool
        Writes a one-page sheet in plain words in place of the report, as .pdf or .html.
    of_model : bool
        Writes the report of the case's model in its place, as .pdf or .html. `validate` adds how it did on
        past cases.

    Returns
    -------
    Written

    Examples
    --------
    >>> written = workup.report("example:chest-clinic", "note.txt", observe={"xray": "yes"})
    >>> "X-ray" in written.output.read_text(encoding="utf-8")
    True
    """
    # Imported late: the other commands need not wait for it.
    from workup.reports.kinds import DrawnKind, ReportRequest, kind_of
    from workup.reports.model_report import check_model_report_name, drawn_file, model_document

    if for_patient and of_model:
        raise WorkupError("Choose either the patient's sheet or the report of the model.")
    output = Path(output)
    if isinstance(case, str | Path):
        refuse_to_overwrite(case, output, "case")
    if of_model:
        check_model_report_name(output)
    kind, paper = kind_of(output, for_patient), paper_named(paper)
    case = case_from(case, observe, likelihood, over, findings=findings, meant=meant, adjust=adjust)
    refuse_to_overwrite(case.setup.network_source, output, "case")
    if author is not None:
        case = replace(case, author=author)
    if isinstance(kind, DrawnKind):
        start_qt()
    if of_model:
        content = drawn_file(model_document(case.model, None, paper), output)
    else:
        content = kind.encode(ReportRequest(case, paper))
    with keeping_earlier(output) as kept:
        write_atomically(output, content)
    return Written(output, kept.copy)


def start_qt() -> None:
    if sys.platform == "linux":
        # Even if a display is named: Qt aborts on one that is gone, as after a remote login.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_qt(offscreen_will_do=True)
    from PySide6.QtWidgets import QApplication

    from workup.charts.typesetting import choose_font

    if QApplication.instance() is None:
        choose_font(QApplication(sys.argv[:1]))
