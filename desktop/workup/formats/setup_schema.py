"""The keys of a setup, as they are written. Case files embed the same schema."""

from typing import Any, Literal

from msgspec import Struct, field

from workup.model.setup import StopRuleName, ViewName


class Spec(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """An unknown key is an error, and a key that has its default is not written."""


class RangeSpec(Spec):
    low: float | None = field(default=None, name="from")
    below: float | None = None


class BoundsSpec(Spec):
    low: float | None = field(default=None, name="from")
    to: float | None = None


class OtherUnitSpec(Spec):
    factor: float
    offset: float = 0.0


class ItemSpec(Spec):
    points: float
    label: str = ""
    one_of: str = ""


class AdjustedCutOffSpec(Spec):
    by: str
    times: float


class DisplaySpec(Spec):
    label: str = ""
    short: str = ""
    states: dict[str, str] = field(default_factory=dict)
    unit: str = ""
    ranges: dict[str, RangeSpec] = field(default_factory=dict)
    other_units: dict[str, float | OtherUnitSpec] = field(default_factory=dict)
    plausible: BoundsSpec | None = None
    usual: BoundsSpec | None = None
    adjusted_cut_off: AdjustedCutOffSpec | None = None
    checklist: dict[str, float | ItemSpec] = field(default_factory=dict)


class TestSpec(DisplaySpec):
    __test__ = False  # pytest would collect it

    cost: float = 1.0
    group: str = ""
    shares: str = ""
    ask_first: bool = False
    question: str = ""
    harm: float = 0.0
    needs: dict[str, tuple[str, ...]] = field(default_factory=dict)
    takes: float = 0.0


class RepairSpec(TestSpec, kw_only=True):
    fixes: dict[str, float]


class ThresholdSpec(Spec, tag_field="rule", tag="threshold"):
    target: str
    states: tuple[str, ...]
    thresholds: tuple[float, ...]
    actions: tuple[str, ...]


class MostProbableSpec(Spec, tag_field="rule", tag="most-probable"):
    target: str | None = None
    faults: dict[str, tuple[str, ...]] | None = None
    floor: float | None = None
    only_if: dict[str, tuple[dict[str, tuple[str, ...]], ...]] = field(default_factory=dict)


class LossSpec(Spec, tag_field="rule", tag="loss"):
    target: str
    loss: dict[str, dict[str, float]]


class UtilitySpec(Spec, tag_field="rule", tag="utility"):
    node: str


DecisionSpec = ThresholdSpec | MostProbableSpec | LossSpec | UtilitySpec


class StopSpec(Spec):
    rule: StopRuleName = "sdp"
    sdp: float | None = None
    budget: float | None = None
    posterior: float | None = None
    loss_per_cost: float | None = None
    give_up: float | None = None
    last_resort: str = ""
    cost_per_hour: float | None = None


class MustNotMissSpec(Spec):
    variable: str
    states: tuple[str, ...]
    level: float
    covered: bool = False


class AccuracySpec(Spec):
    value: float
    low: float
    high: float


class ConflictSpec(Spec, kw_only=True):
    figure: str
    variable: str
    state: str
    given: dict[str, str] = field(default_factory=dict)
    count: int
    cases: int
    model: float
    low: float
    high: float
    p_value: float


class ValidationSpec(Spec, kw_only=True):
    table: str
    date: str
    cases: int
    folds: int | None = None
    since: str = ""
    seen: int | None = None
    at_stop: AccuracySpec | None = None
    all_findings: AccuracySpec | None = None
    weighted: bool = False
    network: str
    policy: str = ""
    conflicts: tuple[ConflictSpec, ...] = ()
    more_conflicts: int = 0
    drift_from: str = ""
    undiagnosed: int = 0


class TrainingSpec(Spec, kw_only=True):
    table: str
    cases: int
    target: str
    structure: Literal["auto", "naive", "tan"]
    present: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    prevalence: dict[str, float] = field(default_factory=dict)
    prevalence_size: float | None = None
    count: str = ""
    group: str = ""
    codes: tuple[str, ...] = ()
    bins: int | None = None
    folds: int = 5
    seed: int = 0
    cross_validation: ValidationSpec | None = None
    updates: tuple[str, ...] = ()
    edited: bool = False


class GuidelineSpec(Spec):
    name: str
    tree: dict[str, Any]
    """As in a pathway file."""


class SetupSpec(Spec, kw_only=True):
    title: str = ""
    version: str = ""
    issued: bool = False
    description: str = ""
    network: str
    guideline: str | GuidelineSpec | None = None
    """A setup file names a pathway file. A case holds the pathway itself."""
    population: str = ""
    not_for: str = ""
    review: str = ""
    complaint: str = ""
    keywords: tuple[str, ...] = ()
    teaching: bool = False
    view: ViewName | None = None
    caveats: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    cost_unit: str = ""
    decision: DecisionSpec
    instructions: dict[str, str] = field(default_factory=dict)
    stop: StopSpec = field(default_factory=StopSpec)
    differential: dict[str, tuple[str, ...]] = field(default_factory=dict)
    must_not_miss: tuple[MustNotMissSpec, ...] = ()
    shared_costs: dict[str, float] = field(default_factory=dict)
    tests: dict[str, TestSpec] = field(default_factory=dict)
    repairs: dict[str, RepairSpec] = field(default_factory=dict)
    variables: dict[str, DisplaySpec] = field(default_factory=dict)
    sample_sizes: dict[str, float | tuple[float, ...]] = field(default_factory=dict)
    training: TrainingSpec | None = None
    validation: ValidationSpec | None = None
