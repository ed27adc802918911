"""PGMX (ProbModelXML), the format of OpenMarkov."""

import html
import re
from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element

from workup.formats.readers.intervals import ranges_named
from workup.formats.readers.pgmx_potentials import Potentials, family_of
from workup.formats.readers.utility_sums import Combination, additive_terms, outermost
from workup.formats.readers.xml_tree import by_name, checked_states, number, only_child, parse_xml, point
from workup.model.errors import InvalidNetwork, suggestion
from workup.model.labels import first_few, remark_on
from workup.model.network import Network, Utility, Variable, decision_node
from workup.model.ranges import Range, just_above
from workup.model.roles import Roles, Test

_TYPES = ("BayesianNetwork", "InfluenceDiagram")
_TEMPORAL = ("DBN", "DynamicBayesianNetwork", "MID", "MPAD", "MDP", "POMDP", "DEC_POMDP", "DynamicLIMID")
_OTHER_TYPES = {
    "DAN": "a decision analysis network (DAN)",
    "DecisionAnalysisNetwork": "a decision analysis network (DAN)",
    "MarkovNetwork": "a Markov network",
    **{kind: f"a temporal model ({kind})" for kind in _TEMPORAL},
}
_FAULT_PURPOSES = ("disease", "diseaseanomaly")
_TEST_PURPOSES = ("symptom", "sign", "test")
_PLACEHOLDER = "<<Double click to add/modify comment>>"
_HTML_BREAK = re.compile(r"<(?:br|/p|/li|/div)\b[^<>]*>", re.IGNORECASE)
_HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def read_pgmx(content: bytes) -> Network:
    root = parse_xml(content, "ProbModelXML")
    net = _net(root)
    elements = net.findall("Variables/Variable")
    declared = by_name(elements, [element.get("name") for element in elements])
    roles = {name: _role(name, element) for name, element in declared.items()}
    states = {
        name: checked_states(name, [state.get("name", "") for state in element.iterfind("States/State")])
        for name, element in declared.items()
        if roles[name] != "utility"
    }
    links, given = _links(net, declared), _potentials(net, declared)
    potentials = Potentials(declared, states)
    variables: list[Variable] = []
    utilities: list[Utility | Combination] = []
    for name, element in declared.items():
        if roles[name] == "decision":
            variables.append(_described(decision_node(name, states[name], tuple(links[name])), element))
        elif name not in given:
            raise InvalidNetwork(f"{name} has no potential.")
        elif roles[name] == "utility":
            utilities.append(replace(_utility(given[name], potentials), position=_position(element)))
        else:
            *helpers, variable = potentials.variables(given[name])
            variables += [*helpers, _described(variable, element)]
    remarks = _left_out(root, roles, links, given)
    scales = _scales(root, {name: declared[name] for name in outermost(utilities)}, remarks)
    purposes = {name: _purpose(element) for name, element in declared.items() if roles[name] == "chance"}
    diagnosis = Roles(
        tuple((name, ()) for name, purpose in purposes.items() if purpose in _FAULT_PURPOSES),
        tuple(Test(name) for name, purpose in purposes.items() if purpose in _TEST_PURPOSES),
    )
    if diagnosis != Roles():
        remarks.append("Faults and tests are taken from the purpose that the file gives each variable.")
    totals = additive_terms(utilities, potentials.allowance, scales)
    return Network(variables, "", totals, diagnosis, remarks, _plain(net.findtext("Comment", "")))


def _net(root: Element) -> Element:
    net = only_child(root, "ProbNet")
    if (kind := net.get("type", "")) not in _TYPES:
        described = _OTHER_TYPES.get(kind, f"a network of the type “{kind}”")
        raise InvalidNetwork(f"This is {described}, which is not supported. Only {' and '.join(_TYPES)} are.")
    # Before names are compared: a temporal variable has the same name in each slice.
    if (temporal := net.find("Variables/Variable[@timeSlice]")) is not None:
        raise InvalidNetwork(f"{temporal.get('name')} is a temporal variable, which is not supported.")
    return net


def _role(name: str, element: Element) -> str:
    role, kind = element.get("role", "chance").lower(), element.get("type", "finiteStates")
    if role not in ("chance", "decision", "utility"):
        raise InvalidNetwork(f"{name} has the role “{role}”, which is not supported.")
    if role != "utility" and kind.lower() not in ("finitestates", "discretized"):
        described = "continuous (numeric)" if kind == "numeric" else f"of the type “{kind}”"
        raise InvalidNetwork(f"{name} is {described}, which is not supported.")
    return role


def _links(net: Element, declared: dict[str, Element]) -> dict[str, list[str]]:
    """Each variable's parents."""
    parents: dict[str, list[str]] = {name: [] for name in declared}
    for link in net.iterfind("Links/Link"):
        ends = [end.get("name", "") for end in link.iterfind("Variable")]
        ends = ends or [link.get("var1", ""), link.get("var2", "")]
        subject = f"The link {' → '.join(ends)}"
        if len(ends) != 2 or not all(end in declared for end in ends):
            raise InvalidNetwork(f"{subject} does not join two variables of the network.")
        if link.get("directed", "true").lower() not in ("true", "1"):
            raise InvalidNetwork(f"{subject} is undirected, which is not supported.")
        if link.find("Potential") is not None or link.find("RevelationCondition") is not None:
            raise InvalidNetwork(
                f"{subject} has a restriction or revelation condition, which is not supported."
            )
        parents[ends[1]].append(ends[0])
    return parents


def _potentials(net: Element, declared: dict[str, Element]) -> dict[str, Element]:
    given: dict[str, Element] = {}
    for place, potential in enumerate(net.iterfind("Potentials/Potential"), start=1):
        if not (family := family_of(potential)):
            raise InvalidNetwork(f"Potential number {place} lists no variables.")
        if (name := family[0]) not in declared:
            raise InvalidNetwork(
                f"There is a potential for “{name}”, which is no variable.{suggestion(name, declared)}"
            )
        if name in given:
            raise InvalidNetwork(f"{name} has a second potential.")
        given[name] = potential
    return given


def _utility(potential: Element, potentials: Potentials) -> Utility | Combination:
    name, *parents = family_of(potential)
    if (kind := potential.get("type")) in ("Sum", "Product"):
        return Combination(name, tuple(parents), (1.0,) * len(parents) if kind == "Sum" else None)
    if any(parent in potentials.taken and parent not in potentials.states for parent in parents):
        raise InvalidNetwork(f"{name} combines utilities by “{kind}”. Only Sum and Product are supported.")
    return Utility(name, tuple(parents), potentials.table(potential))


def _left_out(
    root: Element, roles: dict[str, str], links: dict[str, list[str]], given: dict[str, Element]
) -> list[str]:
    remarks = []
    if root.find(".//EvidenceCase/*") is not None:
        remarks.append("The findings saved in the file are not entered.")
    if root.find(".//Policies/*") is not None or any(roles[name] == "decision" for name in given):
        remarks.append("The policies saved for decisions are left out.")
    differing = [
        name
        for name, potential in given.items()
        if roles[name] != "decision" and set(family_of(potential)[1:]) != set(links[name])
    ]
    return remarks + remark_on("The links into {} differ from the potentials, which are followed.", differing)


def _scales(root: Element, totals: dict[str, Element], remarks: list[str]) -> dict[str, float]:
    """The factor that converts each utility to a common unit. Equal scales count as not set."""
    criteria = {
        name: next((one.get("name", "") for one in element.iterfind("Criterion")), "")
        for name, element in totals.items()
    }
    used = [criterion for criterion in dict.fromkeys(criteria.values()) if criterion]
    options = "InferenceOptions/MulticriteriaOptions"
    scales = {}
    for scale in root.iterfind(f"{options}/Unicriterion/Scales/Scale"):
        if (criterion := scale.get("Criterion", "")) in used:
            if (value := number(scale.get("Value", ""))) is None:
                raise InvalidNetwork(f"The scale of the criterion “{criterion}” is not a number.")
            scales[criterion] = value
    single = root.findtext(f"{options}/SelectedAnalysisType", "").strip() == "UNICRITERION"
    if len(used) > 1 and not (single and len(scales) == len(used) and len(set(scales.values())) > 1):
        raise InvalidNetwork(
            f"The utilities have several criteria ({first_few(used)}), whose units cannot be added. "
            "In OpenMarkov, choose a unicriterion analysis and give each criterion its scale."
        )
    if set(scales.values()) - {1.0}:
        factors = [f"{criterion} × {value:g}" for criterion, value in scales.items()]
        remarks.append(f"The utilities are weighted by the file's unicriterion scales: {first_few(factors)}.")
    return {name: scales.get(criterion, 1.0) for name, criterion in criteria.items()}


def _described(variable: Variable, element: Element) -> Variable:
    return replace(
        variable,
        comment=_plain(element.findtext("Comment", "")),
        position=_position(element),
        unit=element.findtext("Unit", "").strip(),
        ranges=_thresholds(variable.name, element) or ranges_named(variable.states),
    )


def _plain(comment: str) -> str:
    """Only what starts as HTML is taken for it: plain text holds "<" too."""
    comment = comment.replace(_PLACEHOLDER, "").replace("SymbolLT", "<").replace("SymbolGT", ">").strip()
    if not _HTML_TAG.match(comment):
        return comment
    lines = (" ".join(html.unescape(_HTML_TAG.sub("", part)).split()) for part in _HTML_BREAK.split(comment))
    return "\n".join(filter(None, lines))


def _position(element: Element) -> tuple[float, float] | None:
    place = element.find("Coordinates")
    return None if place is None else point(place.get("x", ""), place.get("y", ""))


def _thresholds(name: str, element: Element) -> tuple[Range, ...]:
    ends = []
    for threshold in element.iterfind("Thresholds/Threshold"):
        try:
            value = float(threshold.get("value", ""))
        except ValueError:
            raise InvalidNetwork(f"A threshold of {name} is not a number.") from None
        ends.append(just_above(value) if threshold.get("belongsTo") == "left" else value)
    return tuple(Range(*pair) for pair in pairwise(ends))


def _purpose(element: Element) -> str:
    purpose = element.find("AdditionalProperties/Property[@name='Purpose']")
    text = element.findtext("Purpose", "") if purpose is None else purpose.get("value", "")
    return "".join(filter(str.isalpha, text)).lower()  # "Disease/anomaly" is how it is displayed
