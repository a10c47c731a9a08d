"""The dicts of properties and runtime properties."""

import json
import threading
from typing import Any, Dict, Iterable, Iterator, List, NoReturn, Tuple

from ._client import call
from .exceptions import NonRecoverableError

Change = Dict[str, Any]


class Properties(Dict[str, Any]):
    """A copy of one is a plain dict."""

    def get_all(self) -> Dict[str, Any]:
        return dict(self)

    def __reduce__(self) -> Tuple[Any, ...]:
        return dict, (dict(self),)


class ReadOnlyProperties(Properties):
    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise NonRecoverableError("these properties are read-only")

    __setitem__ = __delitem__ = clear = popitem = _refuse
    update: Any = _refuse
    pop: Any = _refuse
    setdefault: Any = _refuse


def _differences(path: List[str], old: Dict[str, Any], new: Dict[str, Any]) -> Iterator[Change]:
    """The smallest changes that turn `old` into `new`, so that other operations' survive."""
    for key in old.keys() - new.keys():
        yield {"path": path + [key]}
    for key, value in new.items():
        before = old.get(key, {})
        if value and isinstance(value, dict) and isinstance(before, dict):
            yield from _differences(path + [key], before, value)
        elif key not in old or json.dumps(before) != json.dumps(value):  # 1 is not True
            yield {"path": path + [key], "value": value}


class RuntimeProperties(Properties):
    """Stores a change to a key at once, and a change inside a value at the next `store_all`."""

    _writable: List["RuntimeProperties"] = []
    _lock = threading.RLock()

    def __init__(self, instance: Tuple[object, ...]) -> None:
        super().__init__()
        self._instance = instance
        self._stored: Dict[str, Any] = {}
        self._load()
        # A related instance is read-only, so a change inside one of its values stays in the script.
        if "relationships" not in instance:
            self._writable.append(self)

    def __setitem__(self, key: str, value: Any) -> None:
        self.update({key: value})

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def update(self, *mappings: Any, **keywords: Any) -> None:
        entries = dict(*mappings, **keywords)
        json.dumps(entries, allow_nan=False)  # refuse now what could never be stored
        with self._lock:
            super().update(entries)
            self._store(entries)

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: str, *default: Any) -> Any:
        with self._lock:
            value = super().pop(key, *default)
            self._store([key])
        return value

    def clear(self) -> None:
        self._replace({})

    def _replace(self, entries: Dict[str, Any]) -> None:
        entries = dict(entries)
        with self._lock:
            super().clear()
            super().update(entries)
            self._store_everything()

    def _load(self) -> None:
        with self._lock:
            self._stored = call(*self._instance, "runtime_properties")
            super().clear()
            super().update(json.loads(json.dumps(self._stored)))

    def _store_everything(self) -> None:
        with self._lock:
            self._store([*self, *self._stored])

    def _store(self, keys: Iterable[str]) -> None:
        wanted = list(keys)
        old = {key: self._stored[key] for key in wanted if key in self._stored}
        new = json.loads(json.dumps({key: self[key] for key in wanted if key in self}))
        changes = list(_differences([], old, new))
        if changes:
            call(*self._instance, "_store", changes)
        for key in old:
            del self._stored[key]
        self._stored.update(new)


def store_all() -> None:
    """Stores what has changed inside values."""
    for properties in RuntimeProperties._writable:
        properties._store_everything()
