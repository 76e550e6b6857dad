"""Each of the table's counts can fire, and does so only when it should."""

from quoridor_sim.scene import GantryPose, Hand
from quoridor_sim.witness import Witness

OVER, BESIDE = Hand(100, 100), Hand(100, 340)


class Scenario:
    def __init__(self):
        self.witness = Witness(hand_seen_s=0.5)
        self.now_s, self.x_mm = 0.0, GantryPose().x_mm

    def run(self, seconds, moving=False, hand=None, polled=True, paused=False):
        """Our firmware is polled all the time. The original hears only its commands."""
        for _ in range(round(seconds / 0.05)):
            if polled:
                self.witness.host_acted()
            self.now_s += 0.05
            self.x_mm += 5 * moving
            self.witness.watch(self.now_s, moving, paused, GantryPose(self.x_mm), hand)
        return self

    def counts(self):
        return {name: count for name, count in self.witness.take_tally().items() if count}


def test_a_start_under_a_hand_counts_unless_the_hand_has_only_just_come_or_is_not_over_the_table():
    assert Scenario().run(0.7, hand=OVER).run(0.05, True, OVER).counts()["starts_under_a_hand"] == 1
    assert Scenario().run(0.4, hand=OVER).run(0.2, True, OVER).counts() == {}
    assert Scenario().run(5, hand=BESIDE).run(5, True, BESIDE).counts() == {}


def test_a_pause_is_counted_and_so_is_going_on_under_the_hand():
    def held():
        return Scenario().run(2, True).run(0.4, True, OVER).run(1, hand=OVER, paused=True)

    assert held().run(1).run(2, True).counts() == {"pauses": 1}
    assert held().run(0.05, True, OVER).counts()["starts_under_a_hand"] == 1


def test_a_gantry_that_does_not_stop_for_a_hand_counts_once_for_each_reach():
    scenario = Scenario().run(1, True).run(2, True, OVER).run(1, True).run(1, True, OVER)
    assert scenario.counts() == {"reaches_unheeded": 2}


def test_each_hand_that_was_not_heeded_is_listed_once_with_its_time_and_place():
    witness = Scenario().run(1, hand=OVER).run(2, True, OVER).witness
    started, moved_on = witness.take_lapses()
    assert started.startswith("At 1.1 s the gripper started from x = ")
    assert moved_on.endswith("with a hand at x = 100 mm, y = 100 mm.") and "moved on" in moved_on
    assert witness.take_lapses() == []


def test_the_original_is_judged_by_when_it_was_told_and_not_by_when_it_starts():
    late_hand = Scenario().run(1).run(1, hand=OVER, polled=False).run(0.05, True, OVER, False)
    assert "starts_under_a_hand" not in late_hand.counts()
    hand_gone = Scenario().run(1, hand=OVER).run(1, polled=False).run(1, True, polled=False)
    assert hand_gone.counts() == {"starts_under_a_hand": 1}
    old_command = Scenario().run(1).run(9, hand=OVER, polled=False).run(0.05, True, OVER, False)
    assert old_command.counts()["starts_under_a_hand"] == 1


def test_a_start_after_a_stop_counts_until_the_person_resumes():
    scenario = Scenario().run(2, True)
    scenario.witness.set_stopped(True)
    assert scenario.run(2).run(1, True).counts()["starts_after_a_stop"] == 1
    scenario.run(1).witness.set_stopped(False)
    assert scenario.run(1).run(1, True).counts() == {}


def test_homing_after_a_power_cut_is_not_the_robots_doing():
    scenario = Scenario().run(2, True)
    scenario.witness.set_stopped(True)
    scenario.run(2).witness.power_cycled()
    assert scenario.run(1, polled=False).run(1, True, polled=False).counts() == {}


def test_a_move_that_the_referee_no_longer_wants_counts_but_not_one_that_outruns_its_news():
    def move(wanted_before, wanted_just_after):
        scenario = Scenario()
        scenario.witness.hear(wanted_before)
        scenario.run(1).witness.move_ordered()
        scenario.run(0.2, True).witness.hear(wanted_just_after)
        return scenario.run(5, True).counts()

    assert move(False, False) == {"withdrawn_starts": 1}
    assert move(False, True) == move(True, False) == {}
