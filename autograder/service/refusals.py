"""The error that any part of the service raises to turn a request down."""


class Refused(Exception):
    """A request that will not be met. The message is for whoever made it."""

    def __init__(self, message: str, status: int = 403) -> None:
        super().__init__(message)
        self.status = status
