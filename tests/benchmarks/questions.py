"""Asking for symptoms under `value`: questions plus priced mistakes, beside greedy information gain.

uv run python tests/benchmarks/questions.py DATA --price 40 [--cases 300] [--seed 0] [--diseases N]

DATA is a CSV with the columns disease, finding and probability, from which patients are drawn; or a folder:
  knowledge.csv  disease, finding, state, probability
  findings.csv   finding, default: the state that takes the rest of the probability
  diseases.csv   disease, prior
  patients.csv   diagnosis, complaint, and a column for each finding
"""

import argparse
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import entr
from strategies import ratio

from workup.advice.assessment import final_assessment
from workup.advice.decision import decide
from workup.casework.case import Case
from workup.model.findings import Finding
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup, StopRules

TARGET = "diagnosis"
FLOOR = 1e-5
LONGEST = 40
FUTURES = 600
"""Only the SDP uses them. It is not scored, and no step depends on it."""
LEVELS = 1 - np.geomspace(0.5, 0.001, 14)
LEAST_GAINS = np.linspace(0, 0.16, 17)


def network_of(priors, tables):
    """`tables` has a frame of diseases by states for each finding."""
    root = Variable(TARGET, tuple(priors.index), (), (priors / priors.sum()).to_numpy())
    floored = {name: table.loc[priors.index] + FLOOR for name, table in tables.items()}
    findings = (
        Variable(name, tuple(table.columns), (TARGET,), table.div(table.sum(axis=1), axis=0).to_numpy())
        for name, table in floored.items()
    )
    return Network([root, *findings])


def recorded(folder, options, rng):
    """The network, and patients from the folder."""
    files = {path.stem: pd.read_csv(path, dtype=str, keep_default_na=False) for path in folder.glob("*.csv")}
    priors = files["diseases"].set_index("disease").prior.astype(float)
    defaults, patients, tables = files["findings"].set_index("finding").default, files["patients"], {}
    for name, rows in files["knowledge"].astype({"probability": float}).groupby("finding"):
        others = sorted({*rows.state, *patients[name]} - {defaults[name]})
        table = rows.pivot(index="disease", columns="state", values="probability")
        table = table.reindex(index=priors.index, columns=others).fillna(0.0)
        tables[name] = table.assign(**{defaults[name]: (1 - table.sum(axis=1)).clip(lower=0)})
    priors = priors.sample(options.diseases or len(priors), random_state=rng)
    patients = patients[patients[TARGET].isin(priors.index)]
    chosen = patients.sample(min(options.cases, len(patients)), random_state=rng)
    return network_of(priors, tables), chosen.to_dict("records")


def simulated(path, options, rng):
    """The network, and patients drawn from it. Each complains of one of their symptoms."""
    chances = pd.read_csv(path).pivot(index="disease", columns="finding", values="probability").fillna(0.0)
    chances, patients = chances.sample(options.diseases or len(chances), random_state=rng), []
    while len(patients) < options.cases:
        own = chances.iloc[rng.integers(len(chances))]
        if (present := own > rng.random(len(own))).any():
            results = present.map({True: "yes", False: "no"}).to_dict()
            patients.append(results | {TARGET: own.name, "complaint": rng.choice(own.index[present])})
    tables = {name: pd.DataFrame({"yes": column, "no": 1 - column}) for name, column in chances.items()}
    return network_of(pd.Series(1.0, chances.index), tables), patients


def by_advice(network, patients, price):
    """For each patient: questions, the chance of being wrong, and whether the decision is right."""
    tests = tuple(Test(name) for name in network.sizes if name != TARGET)
    stop = StopRules(rule="value", loss_per_cost=1 / price)
    start = Case(Setup(network, MostProbableRule(TARGET), tests, stop=stop), futures=FUTURES)

    @cache
    def advice(answers):
        case = start.enter(*(Finding.result(network[name], state) for name, state in answers))
        one = final_assessment(decide(case))
        return one.recommended_test, one.current.expected_loss, one.decision

    for patient in patients:
        answers = ((patient["complaint"], patient[patient["complaint"]]),)
        while (test := advice(answers)[0]) and len(answers) <= LONGEST:
            answers += ((test, patient[test]),)
        _, wrong, decision = advice(answers)
        yield len(answers) - 1, wrong, decision == patient[TARGET]


def by_information_gain(network, patients, price):
    """Like `by_advice`, at the levels for stopping that turn out best on these patients."""
    root, findings = network[TARGET], [network[name] for name in network.sizes if name != TARGET]
    table, names = np.hstack([one.cpt for one in findings]), [one.name for one in findings]
    starts = np.cumsum([0, *(len(one.states) for one in findings[:-1])])
    noise, steps = entr(table), np.zeros((len(patients), LONGEST + 1, 3))
    for own, patient in zip(steps, patients, strict=True):
        belief, asked = root.cpt, [names.index(patient["complaint"])]
        for step in own:
            last = findings[asked[-1]]
            belief = belief * last.cpt[:, last.states.index(patient[last.name])]
            belief /= belief.sum()
            gains = np.add.reduceat(entr(belief @ table) - belief @ noise, starts)
            gains[asked] = -1
            asked.append(gains.argmax())
            step[:] = 1 - belief.max(), root.states[belief.argmax()] == patient[TARGET], gains.max()

    def stopped(level, least):
        goes_on = (steps[:, :-1, 0] > 1 - level) & (steps[:, :-1, 2] >= least)
        questions = goes_on.cumprod(axis=1).sum(axis=1)
        return np.column_stack([questions, steps[np.arange(len(steps)), questions, :2]])

    ends = (stopped(*levels) for levels in product(LEVELS, LEAST_GAINS))
    return min(ends, key=lambda rows: totals(rows, price).mean())


def totals(rows, price):
    return rows[:, 0] + price * rows[:, 1]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--price", type=float, required=True, help="of a wrong diagnosis, in questions")
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--diseases", type=int, help="keep this many, at random")
    options = parser.parse_args()
    load = recorded if options.data.is_dir() else simulated
    network, patients = load(options.data, options, np.random.default_rng(options.seed))
    ours = np.array(list(by_advice(network, patients, options.price)))
    theirs = by_information_gain(network, patients, options.price)
    own, rival = totals(ours, options.price), totals(theirs, options.price)
    for name, rows, total in ("Workup", ours, own), ("Greedy information gain", theirs, rival):
        print(f"| {name} | {rows[:, 2].mean():.1%} | {rows[:, 0].mean():.1f} | {total.mean():.2f} |")
    print("Ratio of the totals: {:.3f} ± {:.3f}".format(*ratio(own, rival)))


if __name__ == "__main__":
    main()
