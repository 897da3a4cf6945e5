import pytest

from vilod.core.parallel import THREADS, each
from vilod.core.progress import silent


@pytest.mark.parametrize("count", [0, 1, 20])
def test_results_and_progress_come_in_order(count):
    reports = []
    results = each(str, range(count), "Step", lambda *report: reports.append(report))
    assert list(results) == [str(n) for n in range(count)]
    assert reports == [("Step", n, count) for n in range(count)]


def test_a_failure_stops_the_rest():
    started = []

    def work(number):
        started.append(number)
        return 1 / number

    with pytest.raises(ZeroDivisionError):
        list(each(work, range(100), "Step", silent))
    assert len(started) <= THREADS + 1
