"""Exceptions by which a script says how its operation is to end. Any other one is retried."""

from typing import Any, List, Optional


class NonRecoverableError(Exception):
    """Fails the operation for good."""

    def __init__(self, *args: object, causes: Optional[List[Any]] = None) -> None:
        super().__init__(*args)
        self.causes = causes or []


class RecoverableError(Exception):
    """Fails this attempt. The next is made after `retry_after` seconds, if that is given."""

    def __init__(
        self,
        message: object = "",
        retry_after: Optional[float] = None,
        causes: Optional[List[Any]] = None,
    ) -> None:
        super().__init__(message or "")
        self.retry_after = retry_after
        self.causes = causes or []


class OperationRetry(RecoverableError):
    """Asks for another attempt, without being a failure."""


class HttpException(NonRecoverableError):
    """A resource could not be had."""

    def __init__(self, url: str, code: int, message: str) -> None:
        super().__init__(message)
        self.url = url
        self.code = code
        self.message = message
