import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vilod.crowd.reliability import assess, log_odds, remember
from vilod.crowd.votes import UNCLEAR, tally

BAR = float(log_odds(0.97))
records = st.tuples(st.floats(0, 100), st.floats(0, 33))
ballots = st.lists(st.tuples(st.integers(UNCLEAR, 30), records), min_size=1, max_size=12)
GOOD, STRANGER, LIAR = (10, 0), (0, 0), (0, 6)


def voters(*results):
    return assess(*np.array(results, float).T)


def count(votes):
    people = voters(*(record for _, record in votes))
    return tally(np.array([value for value, _ in votes]), people.weights, people.trusted, BAR)


@pytest.mark.parametrize(
    ("votes", "value", "settled"),
    [
        ([(1, GOOD)], 1, False),
        ([(1, GOOD), (1, GOOD)], 1, True),
        ([(1, GOOD), (0, GOOD), (1, GOOD)], 1, False),
        ([(0, GOOD), (1, GOOD), (0, GOOD), (0, GOOD)], 0, True),
        ([(0, GOOD), (0, GOOD)] + [(1, LIAR)] * 9, 0, True),
        ([(0, GOOD)] * 3 + [(1, STRANGER)] * 500, 0, True),
        ([(1, GOOD), (1, STRANGER), (1, STRANGER)], 1, False),
        ([(40, GOOD), (42, GOOD), (41, (20, 0))], 41, True),
        ([(4, GOOD), (5, (20, 0))], 5, False),
        ([(UNCLEAR, GOOD), (UNCLEAR, GOOD)], UNCLEAR, True),
        ([(UNCLEAR, GOOD), (0, (20, 0))], 0, False),
    ],
)
def test_cases(votes, value, settled):
    verdict = count(votes)
    assert (verdict.value, verdict.settled) == (value, settled)


@given(ballots, st.randoms())
def test_the_order_of_votes_changes_nothing(votes, random):
    assert count(random.sample(votes, len(votes))) == count(votes)


@given(ballots, st.integers(UNCLEAR, 30))
def test_a_liar_changes_no_verdict(votes, lie):
    before, after = count(votes), count([*votes, (lie, LIAR)])
    assert not before.settled or after.settled
    assert not before.settled or abs(after.value - before.value) <= 3


@given(st.lists(st.tuples(st.integers(0, 1), records), min_size=1, max_size=12))
def test_a_vote_for_the_verdict_keeps_it(votes):
    before = count(votes)
    after = count([*votes, (before.value, GOOD)])
    assert after.value == before.value
    assert after.settled >= before.settled


@given(st.lists(st.tuples(st.floats(0, 5), st.floats(0, 10)), min_size=1, max_size=300))
def test_no_number_of_newcomers_settles_a_task_or_outweighs_one_who_is_trusted(newcomers):
    votes = [(1, record) for record in newcomers]
    assert not count(votes).settled
    assert count([*votes, (0, GOOD)]).value == 0


@given(records)
def test_a_right_answer_raises_reliability_and_a_wrong_one_lowers_it(record):
    credit, debit = record
    worse, now, better = voters((credit, debit + 1), record, (credit + 1, debit)).reliability
    assert worse - 1e-9 <= now <= better + 1e-9


def test_trust_takes_seven_right_answers_and_is_lost_again_however_long_it_lasted():
    record, standings = (0.0, 0.0), []
    for right in [True] * 1000 + [False] * 30:
        record = remember(*record, right, 1)
        standings.append(voters(record).standing(0))
    assert standings.index("trusted") == 6
    assert standings[1010] == "newcomer"
    assert standings[-1] == "distrusted"
