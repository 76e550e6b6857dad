"""Files and image messages become the same BGR array, or a sentence that names the fault."""

import struct
import zlib
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from quoridor_vision import PictureError, decode_image, load_picture

PICTURE = cv2.resize(
    np.array([[(200, 60, 30), (40, 50, 210)], [(90, 200, 80), (230, 230, 230)]], np.uint8), (64, 48)
)


def encoded(suffix, image=PICTURE, *options):
    return cv2.imencode(suffix, image, options)[1].tobytes()


def with_exif(jpeg, orientation, thumbnail=b""):
    tags = (
        b"Exif\0\0MM\0*"
        + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)
        + thumbnail
    )
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(tags) + 2) + tags + jpeg[2:]


def assert_alike(image):
    assert (image.shape, image.dtype) == (PICTURE.shape, np.uint8)
    assert cv2.absdiff(image, PICTURE).mean() < 3


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 9000, 9000, 8, 2, 0, 0, 0)
    return (
        encoded(".png")[:12] + header + struct.pack(">I", zlib.crc32(header)) + encoded(".png")[33:]
    )


def huge_jpeg():
    return encoded(".jpg").replace(struct.pack(">HH", 48, 64), struct.pack(">HH", 30000, 30000), 1)


def huge_tiff():
    tags = {256: 30000, 257: 30000, 258: 8, 259: 8, 262: 1, 273: 8, 279: 4}
    fields = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + fields + bytes(4)


GOOD_FILES = {
    "scan.tif": encoded(".tif"),
    "alpha.png": encoded(".png", cv2.cvtColor(PICTURE, cv2.COLOR_BGR2BGRA)),
    "deep.png": encoded(".png", PICTURE.astype(np.uint16) * 257),
    "progressive.jpg": encoded(".jpg", PICTURE, cv2.IMWRITE_JPEG_PROGRESSIVE, 1),
    "turned.jpg": with_exif(encoded(".jpg", cv2.rotate(PICTURE, cv2.ROTATE_90_CLOCKWISE)), 8),
    "trailer.jpg": encoded(".jpg") + b"a phone's own data",
    "échiquier du matin.JPG": encoded(".jpg"),
    "really a png.jpg": encoded(".png"),
}
BAD_FILES = {
    "empty": (b"", "empty"),
    "text": (b"not a picture at all", "Not a picture"),
    "cut jpeg": (encoded(".jpg")[:-200], "truncated"),
    "cut jpeg header": (encoded(".jpg")[:30], "truncated"),
    "cut jpeg with a whole thumbnail": (
        with_exif(encoded(".jpg"), 1, encoded(".jpg"))[:-200],
        "truncated",
    ),
    "cut png": (encoded(".png")[:-200], "truncated"),
    "huge png": (huge_png(), "64 megapixels"),
    "huge jpeg": (huge_jpeg(), "64 megapixels"),
    "huge tiff": (huge_tiff(), "64 megapixels"),
}


@pytest.mark.parametrize("name", GOOD_FILES)
def test_a_file_of_any_common_kind_loads_like_the_clean_one(name, tmp_path):
    (tmp_path / name).write_bytes(GOOD_FILES[name])
    assert_alike(load_picture(tmp_path / name))


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(name, tmp_path):
    data, cause = BAD_FILES[name]
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(PictureError, match=cause):
        load_picture(tmp_path / "a.jpg")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(PictureError, match="No such file"):
        load_picture(tmp_path / "a.jpg")
    with pytest.raises(PictureError, match="directory"):
        load_picture(tmp_path)


def message(encoding, pixels, padding=0):
    pytest.importorskip("cv_bridge")
    rows = np.pad(pixels.reshape(48, -1), ((0, 0), (0, padding)))
    return SimpleNamespace(
        encoding=encoding, width=64, height=48, step=rows.shape[1], data=rows.tobytes()
    )


def yuyv():
    luma, red, blue = cv2.split(cv2.cvtColor(PICTURE, cv2.COLOR_BGR2YCrCb).astype(float))
    chroma = np.where(np.arange(64) % 2, red, blue)
    return (
        np.dstack([16 + luma * 219 / 255, 128 + (chroma - 128) * 224 / 255])
        .round()
        .astype(np.uint8)
    )


@pytest.mark.parametrize("padding", [0, 7])
@pytest.mark.parametrize(
    ("encoding", "pixels"),
    [
        ("bgr8", PICTURE),
        ("rgb8", PICTURE[..., ::-1]),
        ("bgra8", cv2.cvtColor(PICTURE, cv2.COLOR_BGR2BGRA)),
        ("yuyv", yuyv()),
        ("yuv422_yuy2", yuyv()),
        ("yuv422", yuyv()[..., ::-1]),
    ],
)
def test_each_encoding_decodes_with_or_without_padded_rows(encoding, pixels, padding):
    assert_alike(decode_image(message(encoding, pixels, padding)))


def test_a_compressed_message_decodes():
    assert_alike(decode_image(SimpleNamespace(format="jpeg", data=encoded(".jpg"))))


def test_an_unknown_encoding_or_short_data_is_refused():
    with pytest.raises(PictureError, match="16UC1"):
        decode_image(message("16UC1", PICTURE))
    with pytest.raises(PictureError, match="malformed"):
        decode_image(message("bgra8", PICTURE))
