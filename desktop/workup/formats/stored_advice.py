"""The advice that a case file carries for lists, with a digest that tells whether it still applies."""

from hashlib import sha256

import msgspec

from workup.cases.summary import AdviceSummary
from workup.version import __version__

_IRRELEVANT_KEYS = ("summary", "name", "notes", "record")


class StoredAdvice(msgspec.Struct):
    advice: AdviceSummary
    digest: str


def with_advice(content: bytes, advice: AdviceSummary) -> bytes:
    """`content`, the JSON of a case, with the advice added under `summary`."""
    stored = msgspec.json.encode(StoredAdvice(advice, digest_of(content)))
    return b'%b,"summary":%b}' % (content[:-1], stored)


def digest_of(content: bytes) -> str:
    """SHA-256 of Workup's version and of every key of the case that the advice depends on."""
    digest = sha256(__version__.encode())
    for key, value in msgspec.json.decode(content, type=dict[str, msgspec.Raw]).items():
        if key not in _IRRELEVANT_KEYS:
            digest.update(key.encode())
            digest.update(memoryview(value))
    return digest.hexdigest()
