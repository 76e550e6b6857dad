"""How the nodes' messages travel: a Fast DDS profile for each.

Shared memory does not survive crashes in Fast DDS 2.14. A subscriber that is killed while it holds
its port's mutex blocks its publishers for good, and its successor can come up deaf. So the nodes
listen on UDP alone, wherever the kernel lets a socket's buffer hold a raw frame.
"""

from pathlib import Path

PROFILE_VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"
BUFFER_LIMIT_FILE = Path("/proc/sys/net/core/rmem_max")
NEEDED_BUFFER_BYTES = 4 << 20

_OVER_UDP = """<?xml version="1.0" encoding="UTF-8"?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <receiveBufferSize>{buffer_bytes}</receiveBufferSize>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>large_shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="quoridor" is_default_profile="true">
    <rtps>
      <defaultUnicastLocatorList><locator><udpv4/></locator></defaultUnicastLocatorList>
      <userTransports><transport_id>udp</transport_id>{more_transports}</userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
</profiles>
"""
# RViz and rqt still listen on shared memory, whose default segment is smaller than a frame.
_FOR_VIEWERS = "<transport_id>large_shared_memory</transport_id>"


def advice() -> str:
    """What to do about a small buffer, or nothing."""
    if _buffer_limit_bytes() >= NEEDED_BUFFER_BYTES:
        return ""
    return (
        "To be sure of surviving a node's crash, run "
        f"`sudo sysctl net.core.rmem_max={NEEDED_BUFFER_BYTES}` first."
    )


def _buffer_limit_bytes() -> int:
    try:
        return int(BUFFER_LIMIT_FILE.read_text())
    except OSError:
        return 0


def profile(publishes_images: bool, config: Path, scratch: Path) -> Path | None:
    """The file for a node's PROFILE_VARIABLE, or None where the defaults will do."""
    if (limit_bytes := _buffer_limit_bytes()) < NEEDED_BUFFER_BYTES:
        return config / "fastdds.xml" if publishes_images else None
    file = scratch / ("fastdds-images.xml" if publishes_images else "fastdds.xml")
    file.write_text(
        _OVER_UDP.format(
            buffer_bytes=min(limit_bytes, 4 * NEEDED_BUFFER_BYTES),
            more_transports=_FOR_VIEWERS if publishes_images else "",
        )
    )
    return file
