"""The keys of a case file. Keys may be added with defaults; any other change needs a new format number."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated

from msgspec import Meta, field

from workup.casework.adjustments import Adjusted
from workup.casework.record import EventKind
from workup.casework.summary import OutcomeSummary
from workup.formats.row_filter import RowFilter
from workup.formats.setup_schema import (
    AdjustedCutOffSpec,
    BoundsSpec,
    DecisionSpec,
    ItemSpec,
    OtherUnitSpec,
    RangeSpec,
    SetupSpec,
    Spec,
)

FORMAT = 1

Time = Annotated[datetime, Meta(tz=True)]


class VariableSpec(Spec):
    """Its fields are named as those of `Variable`; the keys in the file are not always."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    cpt: list[float] = field(name="table")
    """Flat: the variable's states change fastest, then the last parent's."""
    label: str = ""
    short_label: str = field(default="", name="short")
    state_labels: tuple[str, ...] = ()
    comment: str = ""
    position: tuple[float, float] | None = None
    unit: str = ""
    ranges: tuple[RangeSpec | None, ...] = ()
    decision: bool = False
    informational_parents: tuple[str, ...] = field(default=(), name="known")
    auxiliary: bool = field(default=False, name="hidden")
    sample_sizes: list[float | None] | None = None
    """One for each row of the table, in its order; null where a row is exact."""
    other_units: dict[str, float | OtherUnitSpec] = field(default_factory=dict)
    plausible: BoundsSpec | None = None
    usual: BoundsSpec | None = None
    adjusted_cut_off: AdjustedCutOffSpec | None = None
    checklist: dict[str, float | ItemSpec] = field(default_factory=dict)
    entered: dict[str, str] = field(default_factory=dict)
    repair: bool = False


class UtilityNodeSpec(Spec):
    name: str
    parents: tuple[str, ...]
    table: list[float]
    label: str = ""
    position: tuple[float, float] | None = None


class LearnedTableSpec(Spec):
    digest: str
    variables: tuple[str, ...]
    count: str = ""
    update: bool = False
    record: str = ""
    until: date | None = None


@dataclass(frozen=True, kw_only=True)
class StoredFilter(RowFilter):
    """As older files hold it: the last update's first."""

    variables: tuple[str, ...]
    update: bool = False
    count: str = ""
    earlier: "StoredFilter | None" = None


class NetworkSpec(Spec):
    name: str
    variables: list[VariableSpec]
    utilities: list[UtilityNodeSpec] = field(default_factory=list)
    remarks: tuple[str, ...] = ()
    comment: str = ""
    learned_from: tuple[LearnedTableSpec, ...] = ()
    row_filter: StoredFilter | None = None
    """Read, and never written."""


class FindingSpec(Spec):
    variable: str
    likelihood: tuple[float, ...]
    measured: float | None = None
    typed: str = ""
    ticked: tuple[str, ...] | None = None


class TimesSpec(Spec):
    """By variable. A time that is not known is left out."""

    found: dict[str, Time] = field(default_factory=dict)
    ordered: dict[str, Time] = field(default_factory=dict)


class EarlierResultSpec(Spec):
    finding: FindingSpec
    time: Time | None = None


class AdjustmentSpec(Spec):
    kind: Adjusted
    values: tuple[float, ...]
    name: str = ""
    states: tuple[str, ...] = ()


class AdviceSpec(Spec):
    decision: str
    condition: str
    probability: float
    sdp: float | None
    sdp_exact: bool
    stop: str | None
    next_test: str | None
    criterion: str
    unsettled: str = ""
    instruction: str = ""


class EntrySpec(Spec):
    time: datetime
    deed: EventKind
    variable: str = ""
    label: str = ""
    value: str = ""
    spent: float = 0.0
    advice: AdviceSpec | None = None
    via: str = ""


class OutcomeSpec(Spec):
    day: date
    confirmed: dict[str, str] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)
    other: str | None = None
    fixed_by: str = ""
    last_resort: bool = False


class ListedSpec(Spec):
    """What a list of cases could otherwise tell only by building the network. Opening the case ignores it."""

    model_version: str = ""
    outcome: OutcomeSummary | None = None


class CaseSpec(Spec, kw_only=True):
    workup_case: int
    key: str = ""
    """Random. It stays with the file through every save, so that an update counts the case once."""
    name: str = ""
    notes: str = ""
    author: str = ""
    criterion: str | None = None
    seed: Annotated[int, Meta(ge=0)] = 0
    futures: int | None = None
    findings: list[FindingSpec] = field(default_factory=list)
    earlier_results: list[EarlierResultSpec] = field(default_factory=list)
    times: TimesSpec | None = None
    """Without it, the times are read from `record`."""
    unavailable: list[str] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)
    adjustments: list[AdjustmentSpec] = field(default_factory=list)
    """`setup` and `network` hold the model's own figures."""
    pending: list[str] = field(default_factory=list)
    over: list[str] | None = None
    record: list[EntrySpec] = field(default_factory=list)
    outcome: OutcomeSpec | None = None
    listed: ListedSpec | None = None
    setup: SetupSpec
    before_pursuit: DecisionSpec | None = None
    network: NetworkSpec
    summary: object = None
    """A `StoredAdvice`, for lists. Opening the case ignores it."""
