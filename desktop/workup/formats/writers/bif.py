"""BIF, and XMLBIF through pgmpy. Its writer of BIF takes half a minute for a million entries."""

import re
from dataclasses import replace
from itertools import product

from workup.formats.pgmpy_bridge import require_bayesian, to_pgmpy
from workup.formats.writers.export import Export, Fit, lost_from, renamed, row_texts, spelt_out
from workup.model.errors import TooLarge
from workup.model.network import Network, Variable

# aGrUM is the strictest reader of BIF: it takes ASCII words, and as states also whole numbers.
_UNFIT_FOR_BIF = re.compile(r"[^A-Za-z0-9_.%?-]")
_BIF_WORD = re.compile(r"[A-Za-z_]|[0-9]+[A-DF-Za-df-z_]")  # after digits, an e starts an exponent
_BIF_KEYWORDS = {"network", "variable", "probability", "property", "type", "discrete", "default", "table"}
_UNFIT_FOR_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")
_MOST_XML_ENTRIES = 100_000  # pgmpy's time grows with the square of a table's size


def write_bif(network: Network) -> Export:
    fitted, remarks = _fitted(network, _bif_variable, _bif_state, _bif_title)
    return Export(_bif(fitted).encode(), fitted, [*remarks, *lost_from(network)])


def write_xmlbif(network: Network) -> Export:
    fitted, remarks = _fitted(network, _xml_name, _xml_name, _xml_name)
    return Export(_xmlbif(fitted).encode(), fitted, [*remarks, *lost_from(network)])


def _xml_name(name: str) -> str:
    return _UNFIT_FOR_XML.sub("_", name.strip())


def _bif_name(name: str) -> str:
    word = _UNFIT_FOR_BIF.sub("_", spelt_out(name))
    return word if not word or (_BIF_WORD.match(word) and word not in _BIF_KEYWORDS) else f"_{word}"


def _bif_variable(name: str) -> str:
    """Breaks up a name such as `defaulted` or `table2`, in which pgmpy would see a keyword and a number."""
    return re.sub(r"(table|default)(?=[-.0-9Ee])", r"\1_", _bif_name(name))


def _bif_title(name: str) -> str:
    """pgmpy would take these words for the start of a block."""
    return re.sub("variable|probability", lambda word: word[0].title(), _bif_name(name))


def _bif_state(name: str) -> str:
    return name if re.fullmatch(r"-?[0-9]{1,9}", name) else _bif_name(name)


def _fitted(network: Network, fit: Fit, fit_state: Fit, fit_title: Fit) -> tuple[Network, list[str]]:
    require_bayesian(network)
    fitted, remarks = renamed(network, fit, fit_state)
    title = fit_title(network.name)
    if title != network.name:
        remarks.append(f"The network's name is written as “{title}”.")
    return Network(fitted, title), remarks


def _for_pgmpy(network: Network) -> object:
    pgmpy_network = to_pgmpy(network)
    for variable in network:
        pgmpy_network.nodes[variable.name].update(_properties(network, variable))
    return pgmpy_network


def _properties(network: Network, variable: Variable) -> dict[str, str]:
    """Other programs pass over those that they do not know."""
    position = {"position": "({:.10g}, {:.10g})".format(*variable.position)} if variable.position else {}
    return position | ({"workup": "hidden"} if variable.name in network.latent else {})


def _bif(network: Network) -> str:
    variables = sorted(network, key=lambda variable: variable.name)
    blocks = [f"network {network.name or 'unknown'} {{\n}}\n"]
    for v in variables:
        properties = "".join(
            f"    property {key} = {text} ;\n" for key, text in _properties(network, v).items()
        )
        states = f"    type discrete [ {len(v.states)} ] {{ {', '.join(v.states)} }};\n"
        blocks.append(f"variable {v.name} {{\n{states}{properties}}}\n")
    for v in variables:
        family, rows = v.name, row_texts(v.cpt, ", ")
        lines = f"    table {rows[0]} ;\n"
        if v.parents:
            family += f" | {', '.join(v.parents)}"
            labels = map(", ".join, product(*(network[parent].states for parent in v.parents)))
            lines = "".join(f"    ( {label} ) {row};\n" for label, row in zip(labels, rows, strict=True))
        blocks.append(f"probability ( {family} ) {{\n{lines}}}\n")
    return "".join(blocks)


def _xmlbif(network: Network) -> str:
    from pgmpy.readwrite import XMLBIFWriter

    for variable in network:
        if variable.cpt.size > _MOST_XML_ENTRIES:
            raise TooLarge(
                f"The table of {variable.name} has {variable.cpt.size:,} entries, and the limit for XMLBIF "
                f"is {_MOST_XML_ENTRIES:,}. Export it as BIF."
            )
    # pgmpy would turn both `<5` and `>5` into `_5`, though XML can hold them. It gets numbers instead.
    numbered = network.with_variables(
        replace(v, states=tuple(map(str, range(len(v.states))))) for v in network
    )
    writer = XMLBIFWriter(_for_pgmpy(numbered))
    for variable in network:
        for outcome, state in zip(writer.states[variable.name], variable.states, strict=True):
            outcome.text = state
    return str(writer)
