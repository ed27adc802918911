"""`export`."""

from pathlib import Path

from workup.api.arguments import case_if_any, keeping_earlier
from workup.api.case import as_network
from workup.api.results import Written
from workup.formats.files import refuse_to_overwrite
from workup.formats.network_export import export_network, export_setup
from workup.tables.identifiers import refuse_to_export_identifiers


def export(network: object, output: str | Path) -> Written:
    """Writes a network for another program.

    Parameters
    ----------
    network : Case, Network, pgmpy network, str or Path
        A network, a case whose network is meant, or the file of either.
    output : str or Path
        Its extension gives the format: .xdsl for GeNIe, .net for Hugin and SamIam, .bifxml for pyAgrum
        (which misreads XDSL), or .bif.

    Returns
    -------
    Written
        Its `remarks` say what the format could not hold.

    Examples
    --------
    >>> workup.export("example:chest-clinic", "clinic.xdsl").output.name
    'clinic.xdsl'
    """
    case, output = case_if_any(network), Path(output)
    exported = case.model.network if case else as_network(network)
    source = case.setup.network_source if case else network
    if isinstance(source, str | Path):
        refuse_to_overwrite(source, output, "network")
    refuse_to_export_identifiers(exported, case.model.training if case else None)
    with keeping_earlier(output) as kept:
        changes = export_setup(case.unadjusted, output) if case else export_network(exported, output)
    return Written(output, kept.copy, (*exported.remarks, *changes))
