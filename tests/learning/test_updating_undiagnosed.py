"""Outcomes are missing mostly for the patients who were ruled out."""

import numpy as np
import pytest

import field_cases as field


def test_the_figures_are_unbiased_and_no_surer_than_they_vary():
    updates = field.updates_with(field.small_model(20.0), field.follow_up_of_positives, 0.85, runs=20)
    networks = [one.setup.network for one in updates]
    figures = np.array([[one["D"].cpt[0], *one["A"].cpt.diagonal()] for one in networks])
    assert figures.mean(axis=0) == pytest.approx([0.3, 0.85, 0.6], abs=0.015)
    size = np.mean([one["A"].sample_sizes[0] for one in networks])
    assert np.sqrt(0.85 * 0.15 / size) == pytest.approx(figures[:, 1].std(), rel=0.25)
    assert not any(one.conflicts or one.far_moves for one in updates)


def test_a_move_that_rests_on_the_ill_coming_back_draws_a_warning():
    (updated,) = field.updates_with(field.small_model(), field.return_of_the_ill, 0.85, runs=1)
    assert "moves the sensitivity of A from 85% to 7" in updated.to_dict()["warnings"][0]
