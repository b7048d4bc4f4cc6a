from fakeslurm.client.pacing import Patience


def spent_at(answers):
    """When ten minutes of patience run out, with a query every 10 s that `answers(time)` or fails."""
    patience = Patience(600, 0)
    for time in range(0, 100_000, 10):
        patience.note(answers(time), time)
        if patience.spent:
            return time
    return None


def test_only_time_between_answers_counts():
    assert spent_at(lambda time: True) == 600
    assert spent_at(lambda time: not 100 < time < 1100) == 1600


def test_it_outlasts_the_stale_answers_after_an_outage():
    assert spent_at(lambda time: not 590 < time < 2000) == 2060


def test_an_endless_outage_is_given_longer():
    assert spent_at(lambda time: False) == 24 * 600


def test_it_does_not_give_up_between_rare_answers():
    assert spent_at(lambda time: time % 500 == 0) == 14_500
