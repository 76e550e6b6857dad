"""How long news and orders may be trusted. Every node takes its limits from here.

A hand can cross the table in half a second, so nothing acts on what it heard long ago.
"""

# A frame, and the guard's verdict on it. usb_cam 0.8.1 stamps its frames up to a second early, and
# reading one takes a little more.
FRAME_LIFE_S = 1.5
# After a longer wait for the next frame or verdict, nobody knows what happened meanwhile.
LONGEST_FRAME_GAP_S = 1.01  # A camera at rest gives one frame a second.

# A status or a state. Each is repeated every second, so this allows for one that is lost.
REPORT_LIFE_S = 2.5
# A node from which nothing has come for this long is taken to be dead.
NODE_SILENT_S = 4.0

# From a decision to move until the order is sent. After that, it is decided afresh.
DECISION_LIFE_S = 0.5
# A request to home, which carries a stamp, on its way to the driver.
HOMING_REQUEST_LIFE_S = 1.0
# A press of the button, or an order that waits to be written to the port.
ORDER_LIFE_S = 2.0
# A driver that still says "idle" this long after an order never got it.
LOST_ORDER_S = 3.0

# A busy computer delays a process by tenths of a second. Longer is a stall.
STALL_S = 1.5
# What was sent during a stall is delivered within this long of its end. Fast DDS may drop it, and
# then sends it again only after its next heartbeat, which comes every 3 s.
STALL_BACKLOG_S = 3.5

_SLOWEST_CAMERA_S = 60.0


def is_from_another_clock(age_s: float) -> bool:
    """Whether a frame that seems so old was stamped by another clock, such as the uptime."""
    return not -FRAME_LIFE_S <= age_s < _SLOWEST_CAMERA_S
