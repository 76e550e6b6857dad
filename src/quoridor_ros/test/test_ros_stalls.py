from quoridor_ros.stalls import StallWatch


def test_orders_are_suspect_from_a_stall_until_a_lost_one_has_been_sent_again():
    times = iter([0.0, 0.5, 20.5, 21.5, 22.5, 23.6, 24.1])
    watch = StallWatch(lambda: next(times))
    assert [watch.order_may_be_old() for _ in range(6)] == [False, *[True] * 4, False]
