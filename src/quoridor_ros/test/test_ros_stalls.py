from quoridor_ros.stalls import StallWatch


def test_orders_are_suspect_from_a_stall_until_its_backlog_has_passed():
    times = iter([0.0, 0.5, 20.5, 21.0, 21.5, 22.1])
    watch = StallWatch(lambda: next(times))
    assert [watch.order_may_be_old() for _ in range(5)] == [False, True, True, True, False]
