import threading
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnatar.system.conveyor import Conveyor, Crew


@given(st.lists(st.integers(1, 20), max_size=60), st.integers(1, 5), st.integers(0, 30), st.integers(0, 50))
def test_every_item_comes_back_in_order_from_a_batch_that_fits(sizes, lanes, batch, limit):
    batches = []
    crew = Crew(lambda items: batches.append(items) or items, lanes, batch, room=limit)
    with Conveyor(enumerate(sizes), lambda item: item[1], backlog=limit) as conveyor:
        assert list(conveyor.results(lambda: crew)) == list(enumerate(sizes))
    assert all(len(items) == 1 or sum(size for _, size in items) <= batch for items in batches)


def test_a_result_does_not_wait_for_a_stalled_input_and_its_error_comes_last():
    answered = threading.Event()

    def items():
        yield 1
        assert answered.wait(30)
        yield 2
        raise KeyError

    with Conveyor(items(), int, backlog=100) as conveyor:
        results = conveyor.results(lambda: Crew(list, 2, 100, 100))
        assert next(results) == 1
        answered.set()
        assert next(results) == 2
        with pytest.raises(KeyError):
            next(results)


def test_an_endless_input_is_read_only_so_far_ahead():
    numbers = count()
    with Conveyor(numbers, lambda item: 1, backlog=10) as conveyor:
        assert list(islice(conveyor.results(lambda: Crew(list, 1, 5, 5)), 3)) == [0, 1, 2]
        assert conveyor.backs_up(30)
        assert next(numbers) <= 10 + 4 * 5
