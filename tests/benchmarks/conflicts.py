"""How often a conflict or a drift is named.

PYTHONPATH=tests uv run python tests/benchmarks/conflicts.py
"""

import field_cases as field
import workup

small, exact, types = field.small_model(), field.small_model(None), field.model_of_types()
liver, embolism = (workup.open_case(f"example:{name}") for name in ("liver-pbc", "pulmonary-embolism"))
fallen = field.with_sensitivity(small, 0.6)

CONFLICTS = {
    "Three tests": (small, 400, 2000),
    "Three tests, 30 cases": (small, 30, 2000),
    "Three exact tests": (exact, 5000, 2000),
    "Pulmonary embolism": (embolism, 1000, 1000),
    "HEPAR II": (liver, 1000, 500),
    "49 diagnoses by 218 findings": (field.many_diagnoses(), 2000, 100),
    "Half of the cells empty": (small, 1000, 1000, field.half_missing),
    "Follow-up of positives": (small, 2000, 500, field.follow_up_of_positives),
    "Follow-up of positives, exact": (exact, 2000, 500, field.follow_up_of_positives),
    "Outcomes mostly of the ill": (small, 2000, 500, field.outcomes_of_the_ill),
    "Hidden types, second test after a positive": (types, 2000, 500, field.second_test_after_a_positive),
    "Five equal rows for each patient": (exact, 200, 1000, field.complete, 5),
    "Sensitivity fallen to 60%": (small, 400, 500, field.complete, 1, fallen),
    "The same, with follow-up of positives": (small, 400, 200, field.follow_up_of_positives, 1, fallen),
    "The same, with 2,000 cases": (small, 2000, 200, field.follow_up_of_positives, 1, fallen),
}
DRIFTS = {
    "Calibrated, 100 cases": (100, 2000),
    "Calibrated": (1000, 2000),
    "A rare condition": (400, 2000, (0.1, 5)),
    "Odds wrong by 3 throughout": (1000, 2000, (1, 3), (3, 3)),
    "Five equal rows for each patient": (200, 2000, (1, 3), (1, 1), 5),
    "Odds doubled from July": (1000, 500, (1, 3), (1, 2)),
}

for measure, settings in ((field.share_with_a_conflict, CONFLICTS), (field.share_with_a_drift, DRIFTS)):
    for title, arguments in settings.items():
        print(f"{title}: {measure(*arguments):.1%}", flush=True)

for recorded, sensitivity in (
    (field.follow_up_of_positives, 0.85),
    (field.follow_up_of_positives, 0.6),
    (field.return_of_the_ill, 0.85),
):
    updates = field.updates_with(small, recorded, sensitivity, runs=30)
    after = sum(one.setup.network["A"].cpt[0, 0] for one in updates) / len(updates)
    warned = sum(bool(one.far_moves) for one in updates) / len(updates)
    print(f"{recorded.__name__}, {sensitivity:.0%}: updated to {after:.0%}, with a warning in {warned:.0%}")
