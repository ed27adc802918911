"""A small troubleshooter, and a small case whose tests are worth ordering in rounds."""

import numpy as np

from workup.api.case import Case
from workup.formats.setup_specs import parse_spec, setup_from_spec
from workup.model.network import Network, Variable


def _case(variables, **keys):
    return Case(setup_from_spec(parse_spec({"network": ""} | keys), Network(variables)))


def _test(name, parent, first, states=("yes", "no")):
    return Variable(name, states, (parent,), np.column_stack([first, 1 - np.array(first)]))


def torch(**stop):
    """Four causes, three repairs and two tests. Nothing fixes corrosion."""
    causes = ("battery", "bulb", "switch", "corrosion")
    return _case(
        [
            Variable("cause", causes, (), np.array([0.41, 0.3, 0.2, 0.09])),
            _test("glow", "cause", [0.7, 0.02, 0.05, 0.3]),
            _test("filament", "cause", [0.95, 0.1, 0.95, 0.9], ("whole", "broken")),
        ],
        title="Torch",
        decision={"rule": "most-probable", "target": "cause"},
        stop={"rule": "fixed", "give_up": 40, "last_resort": "Buy a new torch"} | stop,
        tests={"glow": {"cost": 3, "takes": 1}, "filament": {"cost": 1, "takes": 2}},
        repairs={
            "new_battery": {"label": "Replace the battery", "cost": 2, "fixes": {"battery": 1.0}},
            "new_bulb": {"label": "Replace the bulb", "cost": 9, "fixes": {"bulb": 0.95}},
            "new_switch": {"label": "Replace the switch", "cost": 18, "fixes": {"switch": 0.9}, "takes": 20},
        },
    )


def boiler(level=0.05):
    """Relighting is the cheapest start, and must wait until a gas leak is ruled out."""
    return _case(
        [
            Variable("cause", ("pilot", "leak"), (), np.array([0.8, 0.2])),
            _test("sniffer", "cause", [0.02, 0.99]),
        ],
        decision={"rule": "most-probable", "target": "cause"},
        stop={"rule": "fixed", "give_up": 900},
        tests={"sniffer": {"cost": 30}},
        repairs={
            "relight": {"cost": 1, "fixes": {"pilot": 0.9}},
            "seal": {"cost": 200, "fixes": {"leak": 0.9}},
        },
        must_not_miss=[{"variable": "cause", "states": ["leak"], "level": level}],
    )


def ward(cost_per_hour=60, **stop):
    """Three bloods share a draw and take up to an hour. The scan needs a normal creatinine."""
    results = ("raised", "normal")
    return _case(
        [
            Variable("clot", ("present", "absent"), (), np.array([0.2, 0.8])),
            _test("marker", "clot", [0.93, 0.4], results),
            _test("count", "clot", [0.6, 0.25], results),
            _test("creatinine", "clot", [0.1, 0.1], results),
            _test("scan", "clot", [0.92, 0.03], ("positive", "negative")),
        ],
        title="Ward",
        decision={
            "rule": "loss",
            "target": "clot",
            "loss": {"Discharge": {"present": 20_000, "absent": 0}, "Treat": {"present": 0, "absent": 3000}},
        },
        stop={"rule": "value", "cost_per_hour": cost_per_hour} | stop,
        shared_costs={"draw": 6},
        tests={
            "marker": {"label": "D-dimer", "cost": 15, "takes": 60, "shares": "draw"},
            "count": {"label": "Full blood count", "cost": 7, "takes": 45, "shares": "draw"},
            "creatinine": {"cost": 4, "takes": 60, "shares": "draw"},
            "scan": {"label": "CT scan", "cost": 220, "harm": 80, "takes": 120}
            | {"needs": {"creatinine": ["normal"]}},
        },
    )
