"""The experiment of Golovin, Krause and Ray (2010), section 5, generated as a case."""

from itertools import combinations

import numpy as np

from workup.bundled.lotteries import ENDOWMENT, LOTTERIES, STAKE, THEORIES, Lottery, utilities
from workup.casework.case import Case
from workup.model.arrays import Floats
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup

VERSION = "1"
THEORY, PARAMETERS = "theory", "parameters"
_FUTURES = 1_000
"""Each future answers all 2,145 questions, so the usual sample would keep a person waiting."""


def risk_title(grid: bool) -> str:
    return f"Theories of risk, {'parameter grid' if grid else 'fixed parameters'}"


def risk_summary(grid: bool) -> str:
    if grid:
        return "The same bets, with each theory's parameters unknown too."
    return "Which of four theories describes you? Choose between bets, from 2,145 pairs."


def risk_case(grid: bool) -> Case:
    """With `grid`, the answers depend on the theory through its unknown parameters."""
    causes = [_theory(), _parameters()] if grid else [_theory()]
    worth = np.array([utilities(theory, setting) for theory in THEORIES for setting in theory.settings(grid)])
    questions, tests = [], []
    for number, (i, j) in enumerate(combinations(range(len(LOTTERIES)), 2), start=1):
        first, second = LOTTERIES[i], LOTTERIES[j]
        name = f"pair_{number}"
        questions.append(
            Variable(
                name,
                ("first", "second"),
                (causes[-1].name,),
                _softmax(worth[:, [i, j]]),
                label=f"Pair {number}: which ${STAKE} bet?",
                short_label=f"Pair {number}",
                state_labels=(_briefly(first), _briefly(second)),
            )
        )
        wording = f"Which bet would you take: {_in_full(first)}; or {_in_full(second)}?"
        tests.append(Test(name, question=wording))
    setup = Setup(
        Network([*causes, *questions], "Theories of risk"),
        MostProbableRule(THEORY),
        tuple(tests),
        title=risk_title(grid),
        version=VERSION,
        description=risk_summary(grid),
        population="No real population: the four theories start out equally likely.",
        teaching=True,
        view="details",
        caveats=(
            "This is not a psychological test, and not financial advice.",
            f"Each bet wins ${STAKE} or loses ${STAKE} with the chances shown, and otherwise pays nothing.",
            "The theories are expected value, prospect theory, mean-variance-skewness and constant relative "
            "risk aversion. One of them is named even if none describes you.",
            "Some pairs have one plainly better bet. They count because the theories also differ in how "
            "often they expect a slip.",
            f"The paper leaves open the exact list of bets, and the wealth (here ${ENDOWMENT}) that constant "
            "relative risk aversion starts from.",
            "The costs are illustrative: every question costs 1.",
        ),
        sources=(
            "Golovin, Krause and Ray (2010). Near-Optimal Bayesian Active Learning with Noisy Observations. "
            "Section 5.",
        ),
    )
    return Case(setup, futures=_FUTURES)


def _theory() -> Variable:
    return Variable(
        THEORY,
        tuple(theory.name for theory in THEORIES),
        (),
        np.full(len(THEORIES), 1 / len(THEORIES)),
        label="Theory of risk",
        state_labels=tuple(theory.label for theory in THEORIES),
    )


def _parameters() -> Variable:
    settings = [(theory, setting) for theory in THEORIES for setting in theory.settings(grid=True)]
    belongs = np.array(
        [[belongs_to is theory for belongs_to, _ in settings] for theory in THEORIES], dtype=float
    )
    return Variable(
        PARAMETERS,
        tuple(f"setting_{number}" for number in range(1, len(settings) + 1)),
        (THEORY,),
        belongs / belongs.sum(axis=1, keepdims=True),
        state_labels=tuple(
            f"{theory.label} ({', '.join(f'{value:g}' for value in setting)})" if setting else theory.label
            for theory, setting in settings
        ),
    )


def _softmax(worth: Floats) -> Floats:
    weights = np.exp(worth - worth.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _briefly(lottery: Lottery) -> str:
    return f"Win {lottery.win}%, lose {lottery.lose}%"


def _in_full(lottery: Lottery) -> str:
    rest = ", else nothing" if lottery.neither else ""
    return f"win ${STAKE} with chance {lottery.win}%, lose ${STAKE} with chance {lottery.lose}%{rest}"
