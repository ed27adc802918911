"""Pathways for the cases of `repair_cases`, as a person might write them."""

from workup.model.pathway import Pathway

END, TREAT, DISCHARGE = Pathway(), Pathway(decision="Treat"), Pathway(decision="Discharge")
BLOODS = ("marker", "count", "creatinine")


def trying(*repairs):
    """Each in turn, and then giving up."""
    return Pathway(repairs[0], {"fixed": END, "failed": trying(*repairs[1:])}) if repairs else END


def blood(test, raised, normal, order=()):
    return Pathway(test, {"raised": raised, "normal": normal}, order=order)


TORCH = Pathway(
    "new_battery",
    {
        "fixed": END,
        "failed": Pathway(
            "filament", {"whole": trying("new_switch"), "broken": trying("new_bulb", "new_switch")}
        ),
    },
)
_SCAN = Pathway("scan", {"positive": TREAT, "negative": DISCHARGE})
_IMAGED = blood("creatinine", TREAT, _SCAN)
WARD = blood("marker", _IMAGED, blood("count", _IMAGED, DISCHARGE), order=BLOODS)
"""Either raised blood calls for the scan, or for treatment where the creatinine rules the scan out."""
