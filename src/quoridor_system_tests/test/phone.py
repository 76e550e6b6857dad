"""A phone's camera app, as far as the robot can tell: MJPEG over HTTP on loopback, with a login."""

import base64
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PASSWORD = "s3cret-word"


class Phone:
    """`picture` gives each frame as a JPEG. While `is_on` is false, it hangs up on everybody."""

    def __init__(self, picture, rate_hz=6):
        self.is_on, self.calls = True, 0
        login = "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()
        phone = self

        class Stream(BaseHTTPRequestHandler):
            def do_GET(self):
                if self.headers["Authorization"] != login:
                    self.send_response(401)
                    self.send_header("WWW-Authenticate", 'Basic realm="phone"')
                    self.send_header("Content-Length", "0")
                    self.end_headers()
                elif phone.is_on:
                    phone.calls += 1
                    self.send_response(200)
                    self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                    self.end_headers()
                    with suppress(ConnectionError):
                        while phone.is_on:
                            self._send(picture())

            def _send(self, jpeg):
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                self.wfile.write(head.encode() + jpeg + b"\r\n")
                time.sleep(1 / rate_hz)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Stream)
        self.address = f"http://me:{PASSWORD}@127.0.0.1:{self._server.server_port}/video"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.is_on = False
        self._server.shutdown()
        self._server.server_close()
