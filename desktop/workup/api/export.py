"""`export`."""

from pathlib import Path

from workup.api.arguments import case_if_any, keeping_earlier
from workup.api.case import as_network
from workup.api.results import Written
from workup.formats.files import refuse_to_overwrite
from workup.formats.network_export import export_network, export_setup
from workup.tables.identifiers import refuse_to_export_identifiers


def export(network: object, output: str | Path) -> Written:
    """Writes a network, a pgmpy model or a case's network as XDSL, NET, BIF or XMLBIF, by the extension.

    Use `.xdsl` for GeNIe, `.net` for Hugin and SamIam, and `.bifxml` for pyAgrum, which misreads XDSL.
    """
    case, output = case_if_any(network), Path(output)
    model = case.model.network if case else as_network(network)
    source = case.setup.network_source if case else network
    if isinstance(source, str | Path):
        refuse_to_overwrite(source, output, "network")
    refuse_to_export_identifiers(model, case.model.training if case else None)
    with keeping_earlier(output) as kept:
        changes = export_setup(case.unadjusted, output) if case else export_network(model, output)
    return Written(output, kept.copy, (*model.remarks, *changes))
