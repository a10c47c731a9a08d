"""The operation's inputs, with their types."""

from typing import Any

from . import ctx
from ._client import call
from ._properties import Properties
from .context import CloudifyContext

__all__ = ["ctx", "ctx_parameters", "current_ctx"]


class CtxParameters(Properties):
    """By key or by attribute."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the operation has no input '{name}'")
        return self[name]


class CurrentContext:
    def get_ctx(self) -> CloudifyContext:
        return ctx

    def get_parameters(self) -> CtxParameters:
        return ctx_parameters


ctx_parameters = CtxParameters(call("_inputs"))
current_ctx = CurrentContext()
