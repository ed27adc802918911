"""A model's description, population and caveats as they are shown.

A setup holds only what its author wrote. What follows from its network and records is said here, so that it
cannot go stale and no text ever has to be parsed.
"""

from workup.model.digest import model_digest
from workup.model.labels import first_few, with_full_stop
from workup.model.published_risks import score_caveats
from workup.model.setup import Setup
from workup.model.training import Training, ValidationRecord

INDEPENDENT = "Findings are assumed independent given the diagnosis, so related ones count twice."
ONE_OTHER = "Given the diagnosis, each finding is assumed to depend on at most one other."
TYPES = "The patient types are a statistical device that carries how findings go together, not subtypes."
TEACHING = "For teaching only."
FROM_ACCURACIES = "Built from the accuracies of its tests."


def description(setup: Setup) -> str:
    return " ".join(filter(None, [*on_learning(setup), setup.description]))


def version(setup: Setup) -> str:
    """As cases, reports and guides cite it. The digest tells apart two models that their author did not."""
    digest = model_digest(setup)
    return f"{setup.version} ({digest})" if setup.version else digest


def titled_version(setup: Setup) -> str:
    """As in "Sore throat, version 2 (1a2b3c4d), issued"."""
    return f"{setup.title or 'Model'}, version {version(setup)}{', issued' * setup.issued}"


def population(setup: Setup) -> str:
    return setup.population or implied_population(setup)


def for_whom(setup: Setup) -> str:
    """The population, whom it is not for, and its `standing`. Empty if none of them is known."""
    return " ".join(filter(None, [with_full_stop(population(setup)), not_for(setup), standing(setup)]))


def not_for(setup: Setup) -> str:
    return f"Not for: {with_full_stop(setup.not_for)}" if setup.not_for else ""


def standing(setup: Setup) -> str:
    """Its review, and whether it is for teaching only."""
    return f"{with_full_stop(setup.review)} {TEACHING * setup.teaching}".strip()


def meant_for(setup: Setup) -> str:
    """`for_whom` beside one patient's findings, where a bare population could be read as describing them."""
    return "Meant for: " * bool(population(setup)) + for_whom(setup)


def caveats(setup: Setup) -> tuple[str, ...]:
    said = [TEACHING * setup.teaching]
    if training := setup.training:
        said.append(_structure(setup, training)[1])
        if (record := training.cross_validation) and record.network == setup.network_fingerprint:
            said.append(on_cross_validation(record))
    return (*filter(None, said), *score_caveats(setup), *setup.caveats)


def on_learning(setup: Setup) -> list[str]:
    if (training := setup.training) is None:
        return []
    kind, since = _structure(setup, training)[0], " and edited since" * training.edited
    return [
        f"{kind}, learned from {training.cases:,} past cases{since}.",
        *[f"Present stands for: {first_few(training.present)}."] * bool(training.present),
        *map(on_update, training.updates),
    ]


def update_source(cases: int, table: str) -> str:
    """An entry of `Training.updates`."""
    return f"{cases:,} case{'s' * (cases != 1)} of {table}"


def on_update(source: str) -> str:
    return f"Updated with {source}."


def conflict_caveat(source: str) -> str:
    """How the caveat on an update's conflicts begins."""
    return f"An update with {source} conflicted with the model: "


def on_cross_validation(record: ValidationRecord) -> str:
    if record.all_findings is None:
        return ""
    share = record.all_findings.value
    right = f"{round(share * record.cases):,} of {record.cases:,} cases"
    if record.weighted:
        right = f"about {min(round(100 * share), 99)} of 100 cases at the model's prevalence"
    return (
        f"With all their findings, {record.folds}-fold cross-validation named the recorded diagnosis in "
        f"{right}. Elsewhere it may do worse."
    )


def implied_population(setup: Setup) -> str:
    """Of a learned model, or of one condition with tests that depend on it alone. Otherwise empty."""
    if training := setup.training:
        mix = "a prevalence that was set separately" if training.prevalence else "the same mix of diagnoses"
        known = training.prevalence or not training.edited
        return f"Cases like the {training.cases:,} that it was learned from{f', with {mix}' * bool(known)}."
    if len(setup.weighed) != 1:
        return ""
    condition, network = setup.weighed[0], setup.network
    root = network[condition.variable]
    if len(root.states) != 2 or any(one.parents != (root.name,) for one in network if one is not root):
        return ""
    return f"Cases in which the prevalence is {100 * condition.probability(network, root.cpt):.6g}%."


def _structure(setup: Setup, training: Training) -> tuple[str, str]:
    """The kind of network that it is now, and what that assumes."""
    network = setup.network
    if network.latent:
        return f"A mixture of {network.sizes[network.latent[0]]} patient types", TYPES
    parents = [set(variable.parents) for variable in network if variable.name != training.target]
    if all(training.target in names and len(names) <= 2 for names in parents):
        if training.structure == "tan" or any(len(names) == 2 for names in parents):
            return "Tree-augmented naive Bayes", ONE_OTHER
        return "Naive Bayes", INDEPENDENT
    return "A Bayesian network", ""
