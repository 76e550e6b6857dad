"""A frame in the form in which it came. The other form is made only if somebody asks for it."""

import io

import cv2

from quoridor_vision.arrays import Image
from quoridor_vision.camera.pictures import JPEG_END, decompress_frame, size_of


class Capture:
    """Of BGR pixels, or of a JPEG's bytes. A damaged JPEG raises PictureError."""

    def __init__(self, content: Image | bytes) -> None:
        self._image: Image | None = None
        self._jpeg = b""
        if isinstance(content, bytes):
            self._jpeg, (self.width, self.height) = content, size_of(io.BytesIO(content))
            if not content.rstrip(b"\0").endswith(JPEG_END):
                self.image()  # Only unpacking it tells whether more than the marker is missing.
                self._jpeg = content.rstrip(b"\0") + JPEG_END
        else:
            self._image, (self.height, self.width) = content, content.shape[:2]

    def image(self) -> Image:
        if self._image is None:
            self._image = decompress_frame(self._jpeg)
        return self._image

    def jpeg(self, quality: int) -> bytes:
        if not self._jpeg:
            options = [cv2.IMWRITE_JPEG_QUALITY, quality]
            self._jpeg = cv2.imencode(".jpg", self.image(), options)[1].tobytes()
        return self._jpeg
