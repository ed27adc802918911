"""`pathway`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workup.advice.pathways.annotated import annotate
from workup.advice.pathways.from_plan import planned_pathway
from workup.api.adjusting import Adjust
from workup.api.arguments import CaseSource, Findings, Names, case_from, keeping_earlier
from workup.api.report import start_qt
from workup.api.results import Written
from workup.formats.files import refuse_to_overwrite, write_atomically
from workup.formats.guideline_file import pathway_named
from workup.formats.model_network import named_guideline
from workup.formats.pathway_file import PATHWAY_EXTENSION, write_pathway
from workup.model.errors import WorkupError
from workup.reports.paper import POSTER_PAPERS, paper_named
from workup.wording.flowchart import Flowchart
from workup.wording.pathway import open_ends_sentence, warnings_sentence

_DRAWINGS = (".pdf", ".svg", ".html")


def pathway(
    case: CaseSource,
    output: str | Path,
    *,
    pathway: str | Path | None = None,
    paper: str | None = None,
    seed: int | None = None,
    observe: Findings = (),
    likelihood: Findings = (),
    findings: Iterable[str] = (),
    meant: Iterable[str] = (),
    over: Names | None = None,
    adjust: Adjust = (),
) -> Written:
    """Writes a whole testing strategy as a pathway file or a flowchart.

    Parameters
    ----------
    case : Case, str or Path
        A case, a setup file, a saved case or "example:NAME".
    output : str or Path
        A .json file for the pathway itself, or a .pdf, .svg or .html file for its drawing.
    pathway : str or Path, optional
        A saved pathway, or "guideline" for the model's own. By default, the best plan found for the case.
    paper : {"a4", "letter", "a3", "tabloid", "a2", "a1", "a0"}, optional
        Of a drawing. By default, the smallest from A4 to A1 that holds it. What does not fit in legible type
        is left out, rarest first, and the result's `remarks` say so.
    seed : int, optional
        The seed of the sample, where no exact method applies. By default the case's.
    observe, likelihood, findings, meant, over, adjust
        As for `assess`.

    Returns
    -------
    Written

    Examples
    --------
    >>> workup.pathway("example:chest-clinic", "plan.json", over=["dysp", "xray"]).output.name
    'plan.json'
    """
    output = Path(output)
    if (extension := output.suffix.lower()) not in (PATHWAY_EXTENSION, *_DRAWINGS):
        raise WorkupError(f"{output}: A pathway is written as {PATHWAY_EXTENSION}, {', '.join(_DRAWINGS)}.")
    if paper is not None:
        paper = paper_named(paper, POSTER_PAPERS)
        if extension == PATHWAY_EXTENSION:
            raise WorkupError(f"{output}: A pathway file has no paper. Draw it as {', '.join(_DRAWINGS)}.")
    for source, what in ((case, "case"), (pathway, "pathway")):
        if isinstance(source, str | Path):
            refuse_to_overwrite(source, output, what)
    guideline = named_guideline(Path(case)) if isinstance(case, str | Path) else None
    case = case_from(case, observe, likelihood, over, findings=findings, meant=meant, adjust=adjust)
    refuse_to_overwrite(case.setup.network_source, output, "case")
    if guideline and case.findings:  # the model would no longer open
        refuse_to_overwrite(guideline, output, "model's guideline")
    case = case if seed is None else replace(case, seed=seed)
    drawn = extension != PATHWAY_EXTENSION
    name, chosen = (
        ("", planned_pathway(case, drawn=drawn)) if pathway is None else pathway_named(pathway, case)
    )
    annotated = annotate(case, chosen)
    remarks = tuple(filter(None, [open_ends_sentence(annotated), warnings_sentence(annotated)]))
    if not drawn:
        return Written(output, write_pathway(annotated, output, case if pathway is None else None), remarks)
    start_qt()
    from workup.reports.pathway import poster_drawing  # late, since it needs Qt

    drawing = poster_drawing(Flowchart(annotated), output, name, paper)
    with keeping_earlier(output) as kept:
        write_atomically(output, drawing.content)
    return Written(output, kept.copy, (*remarks, *filter(None, [drawing.remark])))
