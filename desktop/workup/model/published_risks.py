"""A score that was given by the risk at each total: what its variable keeps of that, and its caveats."""

from collections.abc import Iterable

import numpy as np

from workup.model.arrays import Floats
from workup.model.labels import first_few
from workup.model.network import Variable
from workup.model.setup import Setup

RISK, PATIENTS, OVERALL = "Risk", "Patients", "Overall risk"
PUBLISHED, ASSUMED_PREVALENCE = "Risks as read", "Assumed prevalence"
"""Keys of `Variable.entered`. The first three hold text as typed, the last two plain probabilities."""
SEPARATOR = " | "
"""Between the entries for one total and the next."""


def risks_at_results(prior: Floats, cpt: Floats, present: int) -> Floats:
    """The probability of the condition at each result of a test. 0 at a result that cannot occur."""
    joint = prior[:, None] * cpt
    return np.asarray(joint[present] / np.maximum(joint.sum(axis=0), 1e-300))


def published_risks(score: Variable) -> Floats | None:
    """None unless the variable was given by its risks, and still has as many totals."""
    try:
        risks = np.array(score.entered.get(PUBLISHED, "").split(SEPARATOR), dtype=float)
    except ValueError:
        return None
    return risks if score.cpt.shape == (2, len(risks)) else None


def in_words(shares: Iterable[float]) -> str:
    return first_few([f"{100 * share:.3g}%" for share in shares], 12)


def score_caveats(setup: Setup) -> list[str]:
    """Worked out from the tables as they are now, so that any later edit of a prevalence shows."""
    said = []
    for score in (variable for variable in setup.network if PUBLISHED in variable.entered):
        weighed = [one for one in setup.weighed if (one.variable,) == score.parents]
        if (published := published_risks(score)) is None or len(weighed) != 1:
            continue
        condition = setup.network[weighed[0].variable]
        if condition.parents:
            continue
        present = condition.index_of(weighed[0].states[0])
        prevalence, risks = condition.cpt[present], risks_at_results(condition.cpt, score.cpt, present)
        if not np.allclose(risks, published, rtol=1e-4, atol=0):
            said.append(
                f"In this model, whose prevalence is {100 * prevalence:.3g}%, the risks at the totals of "
                f"{score.label} are {in_words(risks)}. The published ones are {in_words(published)}."
            )
        is_assumed = score.entered.get(ASSUMED_PREVALENCE) == f"{prevalence:.6g}"
        if not score.entered.get(PATIENTS):
            said.append(
                f"How often each total of {score.label} occurs was not given, and is assumed"
                f"{', as is the prevalence' * is_assumed}. Rely on the advice only once the total is entered."
            )
    return said
