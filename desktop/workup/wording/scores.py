"""A score's points and classes in words."""

from workup.model.checklist import Item, possible_totals
from workup.model.network import Variable


def points_text(item: Item) -> str:
    return f"{item.points:+.10g}".replace("-", "−")


def bands(variable: Variable) -> list[tuple[str, str]]:
    """Each class that can occur, with its lowest and highest possible total: ("Low", "0 to 1.5")."""
    totals, found = possible_totals(variable.checklist), []
    for text, span in zip(variable.state_labels, variable.ranges, strict=True):
        if held := [f"{total:.10g}".replace("-", "−") for total in totals if span and span.holds(total)]:
            found.append((text, held[0] + f" to {held[-1]}" * (len(held) > 1)))
    return found


def bands_text(variable: Variable) -> str:
    return " · ".join(f"{text}: {totals}" for text, totals in bands(variable))
