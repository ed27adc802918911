"""The keys of a setup, as they are written. Case files embed the same schema."""

from msgspec import Struct, field


class Spec(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """An unknown key is an error, and a key that has its default is not written."""


class RangeSpec(Spec):
    low: float | None = field(default=None, name="from")
    below: float | None = None


class DisplaySpec(Spec):
    label: str = ""
    short: str = ""
    states: dict[str, str] = field(default_factory=dict)
    unit: str = ""
    ranges: dict[str, RangeSpec] = field(default_factory=dict)


class TestSpec(DisplaySpec):
    __test__ = False  # pytest would collect it

    cost: float = 1.0
    group: str = ""
    shares: str = ""
    ask_first: bool = False
    question: str = ""


class ThresholdSpec(Spec, tag_field="rule", tag="threshold"):
    target: str
    states: tuple[str, ...]
    thresholds: tuple[float, ...]
    actions: tuple[str, ...]


class MostProbableSpec(Spec, tag_field="rule", tag="most-probable"):
    target: str | None = None
    faults: dict[str, tuple[str, ...]] | None = None
    floor: float | None = None


class LossSpec(Spec, tag_field="rule", tag="loss"):
    target: str
    loss: dict[str, dict[str, float]]


class UtilitySpec(Spec, tag_field="rule", tag="utility"):
    node: str


DecisionSpec = ThresholdSpec | MostProbableSpec | LossSpec | UtilitySpec


class StopSpec(Spec):
    sdp: float | None = None
    budget: float | None = None
    posterior: float | None = None
    loss_per_cost: float | None = None


class SetupSpec(Spec, kw_only=True):
    title: str = ""
    description: str = ""
    network: str
    population: str = ""
    caveats: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    cost_unit: str = ""
    decision: DecisionSpec
    stop: StopSpec = field(default_factory=StopSpec)
    differential: dict[str, tuple[str, ...]] = field(default_factory=dict)
    shared_costs: dict[str, float] = field(default_factory=dict)
    tests: dict[str, TestSpec] = field(default_factory=dict)
    variables: dict[str, DisplaySpec] = field(default_factory=dict)
