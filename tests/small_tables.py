"""Tables of the three kinds that a model can be built from. All figures are made up."""

import numpy as np

ACCURACIES = "Test,Sensitivity,Specificity,Cost\nRapid <b>,0.9,80%,8\nCulture,0.95,99%,$30\n"
HYPOTHESES = (
    "Hypothesis,Class,Prior,Lamp,Smell\nFuse,Power,3,off,None\nBattery,Power,1,dim,None\n"
    "Seized,Motor,4,on,burnt\nBelt,Motor,2,ON,none\nCost,,,2,5\n"
)


def past_cases(count=90):
    """Stage 0 is well. Echo repeats Rash, and a fifth of each is missing."""
    rng = np.random.default_rng(0)
    lines = ["Patient ID,Level,Rash,Echo,Grade,Stage"]
    for index in range(count):
        stage = index % 3
        rash = rng.choice(["yes", "no"], p=[0.8, 0.2] if stage else [0.2, 0.8])
        rash, echo = ("?" if rng.random() < 0.2 else rash for _ in range(2))
        level = rng.normal(10 + 5 * bool(stage), 1.5)
        lines.append(f"{1000 + 7 * index},{level:.2f},{rash},{echo},{rng.integers(4)}.0,{stage}")
    return "\n".join(lines)
