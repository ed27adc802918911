"""`share`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workup.api.adjusting import Adjust
from workup.api.arguments import CaseSource, Findings, Names, case_from, keeping_earlier
from workup.api.report import start_qt
from workup.api.results import Written
from workup.formats.files import UnwritableFile, write_atomically
from workup.inference.cancelling import followed_by
from workup.model.errors import WorkupError
from workup.wording.phone_guide import GUIDE_EXTENSION


@dataclass(frozen=True, eq=False, kw_only=True)
class Shared(Written):
    """A guide for phones that `share` wrote."""

    steps: int
    whole: bool
    """Whether it holds every step that can be reached."""
    cut: float
    """The share of cases that end without a decision, if a tenth of the answers are unknown."""
    size: int
    """In bytes."""

    def to_dict(self) -> dict[str, Any]:
        figures = {"steps": self.steps, "whole": self.whole, "cut": self.cut, "size": self.size}
        return super().to_dict() | figures


def share(
    case: CaseSource,
    output: str | Path,
    *,
    observe: Findings = (),
    likelihood: Findings = (),
    findings: Iterable[str] = (),
    meant: Iterable[str] = (),
    over: Names | None = None,
    adjust: Adjust = (),
    progress: Callable[[float], None] = lambda share: None,
) -> Shared:
    """Writes a guide: one offline web page that asks the model's questions on a phone.

    Every step is worked out beforehand. A model that is too large is cut to 5 MB, the rarest steps first,
    and `TooLarge` is raised if more than 5% of cases would then end without a decision.

    Parameters
    ----------
    case : Case, str or Path
        A setup file, "example:NAME", or a case whose results the guide starts from. A case's name, notes,
        times and measured values are left out.
    output : str or Path
        The .html file to write.
    observe, likelihood, findings, meant
        Findings to start from, as for `assess`.
    over : list of str, optional
        The only tests that the model may ask for. They must include those of any guideline.
    adjust
        As for `assess`.
    progress : callable, optional
        Called with the share of the work that is done.

    Returns
    -------
    Shared
        With `steps`, `whole`, `cut` and `size`.

    Examples
    --------
    >>> guide = workup.share("example:sore-throat", "guide.html")
    >>> guide.whole, guide.cut
    (True, 0.0)
    """
    output = Path(output)
    if output.suffix.lower() != GUIDE_EXTENSION:
        raise WorkupError(f"{output}: A guide is a web page, so its name must end in {GUIDE_EXTENSION}.")
    if not output.resolve().parent.is_dir():  # found out now, and not after minutes of work
        raise UnwritableFile(f"{output}: There is no folder {output.parent}.")
    case = case_from(case, observe, likelihood, over, findings=findings, meant=meant, adjust=adjust)
    start_qt()
    from workup.reports.phone_guide.page import phone_guide  # late, since it needs Qt

    with followed_by(progress):
        guide = phone_guide(case)
    with keeping_earlier(output) as kept:
        write_atomically(output, guide.content)
    progress(1.0)
    return Shared(
        output,
        kept.copy,
        guide.remarks,
        steps=guide.steps,
        whole=guide.whole,
        cut=guide.cut,
        size=len(guide.content),
    )
