"""What separates the two likeliest diagnoses, in sentences."""

from workup.advice.assessment import Assessment
from workup.advice.explaining.contrast import Contrast
from workup.model.arrays import significant
from workup.model.labels import first_few
from workup.model.setup import Setup
from workup.wording.names import condition_label, finding_text, unasked
from workup.wording.numbers import amount, percent

MOST_WEIGHTS = 3
_EVEN = 1.05
"""Prior odds within this factor of 1 are not worth a sentence."""


def times(ratio: float) -> str:
    """A likelihood ratio as seen from the diagnosis that it favours, as in "×4.5"."""
    factor = max(ratio, 1 / ratio)
    if factor > 1e6:
        return "over ×1,000,000"
    return "under ×1.01" if factor < 1.01 else f"×{amount(significant(factor, 3 if factor < 1.1 else 2))}"


def _quoted(setup: Setup, contrast: Contrast) -> tuple[str, str]:
    first, second = (f"“{condition_label(setup, one, short=True)}”" for one in contrast.pair)
    return first, second


def contrast_caption(setup: Setup, contrast: Contrast) -> str:
    first, second = _quoted(setup, contrast)
    return f"Likelihood ratios: right for {first}, left for {second}."


def contrast_sentences(assessment: Assessment, contrast: Contrast, most: int = MOST_WEIGHTS) -> list[str]:
    """The test between the two, and then the findings for each. `most` findings are named for each."""
    setup = assessment.case.setup
    return [
        *([] if assessment.case.fixed_by else [_separating_sentence(assessment, contrast)]),
        *(weight_sentences(setup, contrast, most) if assessment.case.findings and most else ()),
        *filter(None, [_prior_sentence(setup, contrast)]),
    ]


def weight_sentences(setup: Setup, contrast: Contrast, most: int = MOST_WEIGHTS) -> list[str]:
    first, second = _quoted(setup, contrast)
    if not contrast.weights:
        return [f"No single finding so far favours {first} or {second} over the other."]
    sentences = []
    for favoured, other, rises in ((first, second, True), (second, first, False)):
        named = [
            f"{finding_text(setup, one.finding)} ({times(one.ratio)})"
            for one in contrast.weights
            if (one.ratio > 1) == rises
        ]
        sentences.append(f"For {favoured} over {other} — {first_few(named, most, '; ') or 'no finding'}.")
    return sentences


def _prior_sentence(setup: Setup, contrast: Contrast) -> str:
    """Empty if the two were about equally likely."""
    odds, (first, second) = contrast.prior_odds, _quoted(setup, contrast)
    if 1 / _EVEN < odds < _EVEN:
        return ""
    return f"Before any finding, the odds favoured {first if odds > 1 else second} ({times(odds)})."


def _separating_sentence(assessment: Assessment, contrast: Contrast) -> str:
    case, test = assessment.case, contrast.test
    first, second = _quoted(case.setup, contrast)
    step = "test or repair" if case.setup.repairs else "test"
    if test is None:
        group = assessment.ambiguous or {}
        alike = not case.steps_left or all(one.states[0] in group for one in contrast.pair)
        return f"No {'' if alike else 'single '}{step} that is left tells {first} from {second}."
    variable = case.setup.network[test.name]
    name, (under_first, under_second) = f"“{unasked(variable.label)}”", map(percent, test.chances)
    if not test.remaining:
        why = "unavailable" if test.name in case.unavailable else "not among the chosen tests"
        return f"No single {step} at hand tells {first} from {second}. {name} would, but is {why}."
    lead = (
        "The first two differ most in the repair"
        if variable.repair
        else "The best test between the first two is"
    )
    return (
        f"{lead} {name}{' (pending)' * (test.name in case.pending)}: "
        f"“{variable.label_of(test.state)}” in {under_first} with {first}, {under_second} with {second}."
    )
