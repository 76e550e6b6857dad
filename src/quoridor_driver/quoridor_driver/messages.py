"""The driver's values as ROS messages."""

from dataclasses import asdict

from quoridor_interfaces import msg

from quoridor_driver.safety.interlock import Interlock
from quoridor_driver.status import Firmware, Status


def status_message(status: Status) -> msg.MachineStatus:
    is_ours = status.firmware is Firmware.FRAMED
    message = msg.MachineStatus(
        **asdict(status)
        | {"state": str(status.state), "firmware": str(status.firmware)}
        | {"error_code": int(status.error_code)},
        needs_press=status.firmware is Firmware.ORIGINAL,
        can_stop=is_ours,
        can_jog=is_ours,
    )
    message.header.frame_id = "board"
    return message


def interlock_message(interlock: Interlock) -> msg.Interlock:
    message = msg.Interlock(moves_on=interlock.moves_on, sweeping=interlock.sweeping)
    if objection := interlock.objection:
        message.code, message.reason = objection.code, objection.reason
    return message
