import pytest

from quoridor_core import QuoridorError
from quoridor_vision.guard import files


def test_no_flipped_bit_changes_what_a_file_says_in_silence(tmp_path):
    path, fields = tmp_path / "looks.json", {"growth": 1.25, "mask": "AAECAwQF"}
    files.write(path, 2, fields)
    whole, refused = path.read_bytes(), 0
    for bit in range(8 * len(whole)):
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        path.write_bytes(damaged)
        try:
            assert files.read(path, 2, lambda read: {name: read[name] for name in fields}) == fields
        except QuoridorError:
            refused += 1
    assert refused > 7 * len(whole)


@pytest.mark.parametrize("text", ["AAEC*AwQF", "AAECAwQF"])
def test_a_mask_that_is_not_base64_or_not_whole_is_refused(text):
    with pytest.raises(ValueError, match=r"base64|reshape"):
        files.mask_of(text)
