"""Where one variable's figures come from."""

from dataclasses import replace

from workup.model.setup import Setup


def source_of(setup: Setup, subject: str) -> str:
    """From the line "Subject: source" in `setup.sources`; empty if there is none."""
    start = f"{subject}: "
    return next((line.removeprefix(start) for line in setup.sources if line.startswith(start)), "")


def with_source(setup: Setup, subject: str, source: str) -> Setup:
    """An empty source removes it."""
    sources, old = list(setup.sources), f"{subject}: {source_of(setup, subject)}"
    place = sources.index(old) if old in sources else len(sources)
    sources[place : place + 1] = [f"{subject}: {source}"] if source else []
    return replace(setup, sources=tuple(sources))


def with_source_moved(setup: Setup, old: str, new: str) -> Setup:
    """After a variable's label has changed."""
    line = f"{old}: {(source := source_of(setup, old))}"
    return replace(setup, sources=tuple(f"{new}: {source}" if one == line else one for one in setup.sources))
