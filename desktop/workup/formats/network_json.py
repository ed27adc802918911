"""Workup's own network file, for networks that came from no file. It loses nothing."""

import msgspec

from workup.formats.case_schema import NetworkSpec
from workup.formats.network_specs import network_from_spec, spec_from_network
from workup.formats.setup_schema import Spec
from workup.model.errors import InvalidNetwork
from workup.model.network import Network

EXTENSION = ".json"
_FORMAT = 1


class _File(Spec):
    workup_network: int
    network: NetworkSpec


def network_json(network: Network) -> bytes:
    return msgspec.json.encode(_File(_FORMAT, spec_from_network(network)))


def read_network_json(content: bytes) -> Network:
    try:
        file = msgspec.json.decode(content, type=_File)
    except (ValueError, msgspec.DecodeError) as error:
        raise InvalidNetwork(
            f"This is no network of Workup's, or it is damaged, or newer: {error}."
        ) from None
    if file.workup_network > _FORMAT:
        raise InvalidNetwork("This network was saved by a newer Workup. Update Workup to open it.")
    return network_from_spec(file.network)
