"""How a model was learned from past cases: enough to describe it, and to learn it again."""

from dataclasses import dataclass, field

from workup.model.validation_record import ValidationRecord


@dataclass(frozen=True, kw_only=True)
class Training:
    """The choices are those of `workup build`. The rows are recognised by `Network.learned_from`."""

    table: str
    """The table's name, without its folder."""
    cases: int
    target: str
    structure: str
    """As it was asked for: "auto" stays "auto", whatever that chose."""
    present: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    prevalence: dict[str, float] = field(default_factory=dict)
    prevalence_size: float | None = None
    count: str = ""
    bins: int | None = None
    folds: int = 5
    seed: int = 0
    cross_validation: ValidationRecord | None = None
    """Its accuracy is that of the most probable diagnosis, with all findings."""
    updates: tuple[str, ...] = ()
    """What has updated the tables since, each as in "40 cases of new.csv"."""
    edited: bool = False
    """Whether its tables were edited since, so that these choices would no longer learn them."""
