"""The work that the advice may take. All is counted from shapes, so no answer depends on the clock.

An *op* is one table entry touched; 10⁹ of them take about a second.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    # Enumerating futures
    quick_futures: int = 1 << 14
    """Up to this many, no other exact method is looked for."""
    futures: int = 1_200_000
    enumeration_ops: float = 4e9
    held_entries: int = 80_000_000
    """Entries in the beliefs of all futures, where a policy needs them at once: 640 MB."""
    half_futures: int = 1 << 21
    """Futures in each half of a meet in the middle."""

    # Sampling futures
    batch_ops: float = 2e8
    """The work of the first batch. Later batches double in size, since a larger one shares more work."""
    shared_futures: int = 4096
    """The work for each future is estimated for a batch of this size."""
    sampling_ops: float = 3e10
    """Wider networks get fewer futures, and so a wider interval."""
    fewest_futures: int = 600
    doublings: int = 3
    """How often a sample may be doubled while its interval holds the stop level."""
    support_futures: int = 1 << 16
    """With up to this many distinct futures, a sample is checked for holding every possible one."""

    # Policies. A roll-out's ops are futures × tests × belief entries.
    partial_results: int = 1_700_000
    """The states of the dynamic programme."""
    partial_results_of_few_tests: int = 8_000_000
    """The limit with up to `few_tests`, and wherever roll-outs on all futures would take longer."""
    few_tests: int = 8
    few_steps: int = 10
    """In place of `few_tests`, for tests and repairs together."""
    most_tests: int = 16
    """The most tests that the dynamic programme takes."""
    action_states: int = 200_000_000
    """The dynamic programme's states times the number of actions."""
    rollout_ops: float = 6e6
    """For a plan, which makes many roll-outs."""
    simulation_ops: float = 4e8
    replanning_ops: float = 3e7
    """For planning again after each result, on all futures. Past it, a branch keeps its last plan."""
    scenario_ops: float = 1e9
    scenario_entries: int = 12_000_000
    pilot_futures: int = 2500
    """To see whether the stop rule can be met within the budget."""
    replans: int = 6
    """States of a sampled tree in which the advice is worked out afresh."""
    continuation_ops: float = 25_000
    """The work of following futures beyond a plan's tree, per future of its sample. A few always are."""
    round_ops: float = 2.4e6
    """For comparing first rounds on a sample, per test and belief entry, up to `most_round_ops` in all."""
    most_round_ops: float = 2.5e8
    pathway_ops: float = 4e10
    """For growing a pathway beyond its plan's tree."""
    pathway_entries: int = 20_000_000
    """Entries in the beliefs of all its nodes."""

    # Policies on the exact posteriors of a table of many diagnoses
    exact_branches: int = 300
    """A branch is grown while its chance times its stake is at least one part in this many of the root's."""
    followed_branches: int = 64
    """How many of a tree's unfinished branches are followed to the end."""

    # Repair plans past the dynamic programme
    small_repair_ops: int = 40_000
    """Roll-outs are nested twice up to this many futures of a setup's tests × its repairs squared."""
    narrow_repair_ops: float = 6e6
    """A tree is narrow up to this many nodes × the setup's steps squared. A step is a test or a repair."""
    wide_repair_ops: float = 3e6
    """In a tree that is not narrow, the branches that are followed at a time × the steps squared."""
    last_repair_states: int = 200_000
    """For the optimum in the last `few_steps` of all branches. Past it, later ones keep their roll-outs."""

    # Many plans: a frontier makes eight, and a search for a price a hundred.
    frontier_partial_results: int = 300_000
    frontier_ops: float = 2e8
    price_partial_results: int = 2_500

    # Panels
    panel_entries: int = 16_000_000
    panel_ops: float = 3e8
    panels: int = 1 << 14
    panel_search_futures: int = 8_000
    exchange_ops: float = 3e9
    """Of the local search that follows the greedy growth."""

    # Cases of a table that are solved together. Past these `assess` is quicker, and its SDP still exact.
    case_futures: int = 1 << 16
    case_ops: float = 4e6

    # One step ahead
    selector_entries: int = 2_000_000
    joint_entries: int = 50_000_000
    """Past this, a target is conditioned on state by state."""
    conditioning_ops: float = 1e9

    # Uncertain figures
    drawn_table_ops: float = 2e8
    """Over all draws. Each takes a logarithm or a random number, so this is several seconds."""
    steps_with_ranges: int = 40
    """This many of the latest steps in the evolution plot show the model's uncertainty."""


LIMITS = Limits()
