"""Quality of service, named once so that publishers and subscribers agree."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

# game/state, game/markers and machine/status: a late subscriber gets the last message.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)

# The same topics, for a subscriber that must see every change, not only the last.
LATCHED_QUEUE = QoSProfile(depth=50, durability=DurabilityPolicy.TRANSIENT_LOCAL)

# Presses, observations and events: none may be lost, and an old one must not arrive late.
EVENTS = QoSProfile(depth=50)

# Images are offered reliably, which suits every viewer, but taken best effort, which suits every
# camera driver. A depth of one drops old frames.
IMAGE_PUBLISHER = QoSProfile(depth=1)
IMAGE_SUBSCRIBER = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
