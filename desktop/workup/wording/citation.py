"""What is known of a model's validation, as a case's report and the window cite it."""

from dataclasses import dataclass
from typing import Literal

from workup.model.setup import Setup
from workup.model.training import Accuracy, ValidationRecord
from workup.wording.conflicts import conflicts_in_brief
from workup.wording.numbers import counted, percent

Status = Literal["validated", "cross-validated", "seen", "outdated", "none"]

_WEIGHTED = ", at the model's prevalence"
_NONE = "None is recorded: how often this model is right on real cases is not known."


@dataclass(frozen=True)
class Citation:
    status: Status
    record: ValidationRecord | None
    """The one that the status rests on."""
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def headline(self) -> str:
        if self.status == "validated" and self.record and self.record.conflicts:
            return "This model has been validated, and the cases conflicted with it."
        return {
            "validated": "This model has been validated.",
            "cross-validated": "This model was cross-validated when it was built.",
            "seen": "This model was validated on cases that it had learned from.",
            "outdated": "This model has changed since it was validated.",
            "none": "This model has not been validated.",
        }[self.status]


def citation(setup: Setup) -> Citation:
    """The kept validation. The build's cross-validation leads if that is missing, outdated or flattering."""
    kept, built = setup.validation, setup.training.cross_validation if setup.training else None
    status, said = _of_kept(setup, kept) if kept else ("none", [])
    said += _against(setup, kept) if kept else []
    if status == "validated":
        return Citation(status, kept, tuple(said))
    if built and built.network == setup.network_fingerprint:
        return Citation("cross-validated", built, (*_of_build(setup, built), *said))
    if built and not kept:
        changed = "The network has changed since it was built, so its cross-validation no longer applies."
        return Citation("outdated", built, (changed,))
    return Citation(status, kept, tuple(said or [_NONE]))


def _of_kept(setup: Setup, record: ValidationRecord) -> tuple[Status, list[str]]:
    cases = f"{counted(record.cases, 'case')} of {record.table}"
    if record.network != setup.network_fingerprint or record.policy != setup.policy_fingerprint:
        what = "network has" if record.network != setup.network_fingerprint else "rules, tests or costs have"
        return "outdated", [
            f"The model's {what} changed since its validation of {record.date} on {cases}, "
            "so those figures no longer apply."
        ]
    if record.seen:
        share = "all" if record.seen >= record.cases else f"{record.seen:,}"
        return "seen", [
            f"Tried on {record.date} on {cases}. It had learned from {share} of them, so those figures say "
            "little about new cases."
        ]
    if record.since:
        lead = f"Validated on {record.date} on {cases}, refitted to the cases before {record.since}."
    elif record.folds:
        lead = f"Validated on {record.date} by {record.folds}-fold cross-validation on {cases}."
    elif record.seen is None:
        lead = f"Validated on {record.date} on {cases}. Whether it was made from these is not known."
    else:
        lead = f"Validated on {record.date} on {cases} that it had not learned from."
    stages = (("at the stop", record.at_stop), ("with all findings", record.all_findings))
    figures = " and ".join(f"{_share(share)} {stage}" for stage, share in stages if share)
    right = f"The decision was right in {figures}{_WEIGHTED * record.weighted}."
    unguided = ["That was by the model's own advice, not its guideline."] * bool(setup.guideline)
    biased = on_undiagnosed(record.undiagnosed)
    return "validated", [lead, *[right] * bool(figures), *unguided, *[biased] * bool(biased)]


def on_undiagnosed(cases: int) -> str:
    said = f"No diagnosis was recorded in {counted(cases, 'case')}, so the rest may be a biased sample."
    return said * bool(cases)


def _against(setup: Setup, record: ValidationRecord) -> list[str]:
    """Its conflicts and drift. An outdated record names them too, since an edit need not settle them."""
    model = "the model" if record.network == setup.network_fingerprint else "the model as it was then"
    said = [f"The calibration drifted from about {record.drift_from} on."] * bool(record.drift_from)
    if record.conflicts:
        brief = conflicts_in_brief(record.conflicts, record.more_conflicts)
        said.insert(0, f"The cases of {record.table} conflicted with {model}: {brief}")
    return said


def _of_build(setup: Setup, record: ValidationRecord) -> list[str]:
    right = f" named the recorded diagnosis in {_share(record.all_findings)}" if record.all_findings else ""
    sentences = [
        f"When the model was built, {record.folds}-fold cross-validation on {counted(record.cases, 'case')} "
        f"of {record.table}{right}, with all findings{_WEIGHTED * record.weighted}. "
        "It did not test stopping early."
    ]
    if setup.training and setup.training.prevalence and not record.weighted:
        sentences.append("It is for that table's own mix of diagnoses, not the prevalence given.")
    return sentences


def _share(share: Accuracy) -> str:
    return f"{percent(share.value)} (95% interval {percent(share.low)} to {percent(share.high)})"
