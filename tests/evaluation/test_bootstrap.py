import math

import numpy as np
import pytest
from scipy import stats

from cnatar.evaluation.bootstrap import interval, paired


def test_the_interval_is_the_normal_one_on_many_documents():
    values = np.random.default_rng(1).normal(40, 10, 400)
    mean, low, high = interval(values)
    assert mean == pytest.approx(values.mean())
    assert (low, high) == pytest.approx(stats.norm.interval(0.95, mean, stats.sem(values)), abs=0.1)


def test_the_paired_test_agrees_with_students():
    random = np.random.default_rng(2)
    baseline = random.normal(40, 10, 300)
    values = baseline + random.normal(0.1, 1, 300)
    assert paired(values, baseline)[1] == pytest.approx(stats.ttest_rel(values, baseline).pvalue, abs=0.02)


def test_a_system_does_not_differ_from_itself():
    assert paired([1, 5, 9], [1, 5, 9]) == (0, 1)


def test_a_few_documents_prove_nothing():
    assert paired([50, 51, 52], [1, 2, 3]) == (49, 0.25)
    assert paired([50], [1]) == (49, None)


def test_a_missing_score_is_left_out_rather_than_zero():
    assert interval([10, math.nan, 10]) == (10, 10, 10)
    assert paired([math.nan], [1]) == (None, None)
