"""The keys of a case file. Keys may be added with defaults; any other change needs a new format number."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, field

from workup.cases.case import DEFAULT_FUTURES
from workup.cases.record import Deed
from workup.formats.setup_schema import DecisionSpec, RangeSpec, SetupSpec, Spec

FORMAT = 1


class VariableSpec(Spec):
    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: list[float]
    """Flat: the variable's own states change fastest, then the last parent's."""
    label: str = ""
    short: str = ""
    state_labels: tuple[str, ...] = ()
    comment: str = ""
    position: tuple[float, float] | None = None
    unit: str = ""
    ranges: tuple[RangeSpec | None, ...] = ()
    decision: bool = False
    known: tuple[str, ...] = ()
    hidden: bool = False


class UtilityNodeSpec(Spec):
    name: str
    parents: tuple[str, ...]
    table: list[float]
    label: str = ""
    position: tuple[float, float] | None = None


class NetworkSpec(Spec):
    name: str
    variables: list[VariableSpec]
    utilities: list[UtilityNodeSpec] = field(default_factory=list)
    remarks: tuple[str, ...] = ()
    comment: str = ""


class FindingSpec(Spec):
    variable: str
    likelihood: tuple[float, ...]
    measured: float | None = None


class AdviceSpec(Spec):
    decision: str
    condition: str
    probability: float
    sdp: float
    sdp_exact: bool
    stop: str | None
    next_test: str | None
    criterion: str


class EntrySpec(Spec):
    time: datetime
    deed: Deed
    variable: str = ""
    label: str = ""
    value: str = ""
    spent: float = 0.0
    advice: AdviceSpec | None = None
    via: str = ""


class CaseSpec(Spec, kw_only=True):
    workup_case: int
    name: str = ""
    notes: str = ""
    criterion: str | None = None
    seed: Annotated[int, Meta(ge=0)] = 0
    futures: int = DEFAULT_FUTURES
    findings: list[FindingSpec] = field(default_factory=list)
    unavailable: list[str] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    over: list[str] | None = None
    record: list[EntrySpec] = field(default_factory=list)
    setup: SetupSpec
    before_pursuit: DecisionSpec | None = None
    network: NetworkSpec
