"""Makes a clip of a misread that was reported on the page.

It reads a JSON object: `truth` as `clip` takes it, `namespace`, and `messages`, each the name of
its type and its bytes in base 64. It writes the clip's MCAP file. The truth is of the last frame.
"""

import base64
import json
import sys
import tempfile
from pathlib import Path

from quoridor_bags import topics
from quoridor_bags.replay.clips import Truth, parse_truth, write_clip
from quoridor_core import QuoridorError

_TOPICS = {
    topic.message_type.__name__: topic
    for topic in (*topics.CAMERAS, topics.CAMERA_INFO, topics.PARAMETERS)
}
_STAND_IN_NS = 100_000_000  # Between frames that have no stamps.


def main() -> None:
    order = json.load(sys.stdin)
    messages = [(_TOPICS[kind], base64.b64decode(data)) for kind, data in order["messages"]]
    frames = [
        (
            topic,
            data
            if topics.header_stamp_ns(data) > 0
            else topics.with_header_stamp(data, n * _STAND_IN_NS),
        )
        for n, (topic, data) in enumerate(messages, start=1)
        if topic in topics.CAMERAS
    ]
    first_ns = topics.header_stamp_ns(frames[0][1])
    timed = [(topic, first_ns, data) for topic, data in messages if topic not in topics.CAMERAS]
    timed += [(topic, topics.header_stamp_ns(data), data) for topic, data in frames]
    with tempfile.TemporaryDirectory() as scratch:
        try:
            truth = Truth(topics.header_stamp_s(frames[-1][1]), parse_truth(order["truth"]))
            write_clip(Path(scratch, "clip"), order["namespace"], truth, timed)
        except (QuoridorError, OSError) as error:
            sys.exit(str(error))
        (file,) = Path(scratch, "clip").glob("*.mcap")
        sys.stdout.buffer.write(file.read_bytes())


if __name__ == "__main__":
    main()
