"""How the server says no: a status, and a sentence for the player."""

from http import HTTPStatus


class RefusalError(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status
