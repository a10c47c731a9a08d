"""`ctx` and its parts. Each asks Tutti for a value when it is first wanted."""

import copy
import json
import logging
import os
import shlex
import tempfile
import types
from typing import Any, Callable, Dict, Generic, List, Optional, TypeVar, Union

from ._client import call
from ._properties import ReadOnlyProperties, RuntimeProperties, store_all
from .exceptions import NonRecoverableError, OperationRetry

NODE_INSTANCE = "node-instance"
RELATIONSHIP_INSTANCE = "relationship-instance"
DEPLOYMENT = "deployment"

T = TypeVar("T")
Entries = Dict[str, Any]
Target = Union[None, str, "os.PathLike[str]"]


class Part:
    """What the words `ctx WORD...` lead to."""

    def __init__(self, *words: object) -> None:
        self._words = words


class Lazy(Generic[T]):
    """An attribute that is worked out once."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, part: Part, owner: type) -> T:
        value = part.__dict__[self._name] = self._compute(part)
        return value


class Fact(Lazy[T]):
    """An attribute that Tutti knows under the same name."""

    def __init__(self) -> None:
        super().__init__(self._ask)

    def _ask(self, part: Part) -> Any:
        return call(*part._words, self._name)


class NodeContext(Part):
    id = Fact[str]()
    name = Fact[str]()
    type = Fact[str]()
    type_hierarchy = Fact[List[str]]()
    number_of_instances = Fact[int]()
    properties = Lazy(lambda node: ReadOnlyProperties(call(*node._words, "properties")))


class NodeInstanceContext(Part):
    id = Fact[str]()
    index = Fact[int]()
    scaling_groups = Fact[List[Entries]]()
    _properties = Lazy(lambda instance: RuntimeProperties(instance._words))

    @property
    def host_ip(self) -> str:
        return str(call(*self._words, "host_ip"))

    @property
    def runtime_properties(self) -> Entries:
        return self._properties

    @runtime_properties.setter
    def runtime_properties(self, entries: Entries) -> None:
        self._properties._replace(entries)

    @Lazy
    def relationships(self) -> List["RelationshipContext"]:
        words = (*self._words, "relationships")
        return [
            RelationshipContext(facts, *words, number) for number, facts in enumerate(call(*words))
        ]

    def update(self, on_conflict: Optional[Callable[[Entries, Entries], Entries]] = None) -> None:
        """Stores the runtime properties.

        `on_conflict(these, latest)` returns what they are to be. It is called once, while no other
        script can do the same.
        """
        store_all()
        if on_conflict is None:
            return
        these = copy.deepcopy(self.runtime_properties)
        call(*self._words, "_begin_update")
        try:
            self._properties._load()
            self.runtime_properties = on_conflict(these, copy.deepcopy(self.runtime_properties))
        finally:
            call(*self._words, "update")

    def refresh(self, force: bool = False) -> None:
        """Reads the runtime properties again. `force` drops changes that are not stored yet."""
        if not force:
            store_all()
        call(*self._words, "refresh")
        self._properties._load()


class RelationshipSubjectContext(Part):
    node = Lazy(lambda end: NodeContext(*end._words, "node"))
    instance = Lazy(lambda end: NodeInstanceContext(*end._words, "instance"))


class RelationshipContext(Part):
    def __init__(self, facts: Entries, *words: object) -> None:
        super().__init__(*words)
        self.type: str = facts["type"]
        self.type_hierarchy: List[str] = facts["type_hierarchy"]
        self.properties = ReadOnlyProperties(facts["properties"])
        self.target = RelationshipSubjectContext(*words, "target")


class OperationContext(Part):
    name = Fact[str]()
    retry_number = Fact[int]()
    max_retries = Fact[int]()
    relationship = Fact[Optional[str]]()

    def retry(self, message: object = None, retry_after: Optional[float] = None) -> OperationRetry:
        """Asks for another attempt once the script has ended."""
        call("operation", "retry", str(message or ""), retry_after)
        return OperationRetry(message, retry_after)


class DeploymentContext(Part):
    id = Fact[str]()
    display_name = Fact[str]()
    creator = Fact[str]()
    resource_tags = Fact[Entries]()


class BlueprintContext(Part):
    id = Fact[str]()


class PluginContext(Part):
    name = Fact[str]()
    package_name = Fact[Optional[str]]()
    package_version = Fact[Optional[str]]()
    prefix = Fact[str]()
    workdir = Fact[str]()


class ContextCapabilities(Part):
    def get_all(self) -> Dict[str, Entries]:
        """The runtime properties of each related instance, by its id."""
        return dict(call("capabilities", "get_all"))


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        levels = {logging.ERROR: "error", logging.WARNING: "warning", logging.INFO: "info"}
        level = next((name for least, name in levels.items() if record.levelno >= least), "debug")
        try:
            call("logger", level, _printable(self.format(record)))
        except Exception:
            self.handleError(record)


def _printable(message: object) -> str:
    return str(message).encode(errors="replace").decode()


def _make_logger() -> logging.Logger:
    logger = logging.getLogger("ctx")
    logger.setLevel(logging.DEBUG)
    logger.addHandler(_LogHandler())
    logger.propagate = False
    return logger


def _path(target: Target) -> Optional[str]:
    return os.fspath(target) if target else None


def _content(download: Callable[[str], str]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        with open(download(os.path.join(folder, "resource")), "rb") as file:
            return file.read()


def _as_data(value: Any) -> Any:
    """A template is rendered in another process, which gets a list or text for any other object."""
    is_collection = hasattr(value, "__iter__") and not isinstance(value, bytes)
    return list(value) if is_collection else str(value)


class CloudifyContext(Part):
    type = Fact[str]()
    execution_id = Fact[str]()
    workflow_id = Fact[str]()
    workflow_parameters = Fact[Entries]()
    execution_creator_username = Fact[str]()
    tenant_name = Fact[str]()
    task_id = Fact[str]()
    task_name = Fact[str]()
    provider_context = Fact[Entries]()
    bootstrap_context = Lazy(lambda _: types.SimpleNamespace(**call("bootstrap_context")))

    node = Lazy(lambda root: NodeContext(root._offered("node")))
    instance = Lazy(lambda root: NodeInstanceContext(root._offered("instance")))
    source = Lazy(lambda root: RelationshipSubjectContext(root._offered("source")))
    target = Lazy(lambda root: RelationshipSubjectContext(root._offered("target")))

    operation = OperationContext("operation")
    deployment = DeploymentContext("deployment")
    blueprint = BlueprintContext("blueprint")
    plugin = PluginContext("plugin")
    capabilities = ContextCapabilities("capabilities")
    logger = Lazy(lambda _: _make_logger())

    def __call__(self, words: str) -> Any:
        """What the shell's `ctx WORDS` gives."""
        store_all()
        return call(*(json.loads(w[1:]) if w.startswith("@") else w for w in shlex.split(words)))

    def send_event(self, event: object) -> None:
        call("send_event", _printable(event))

    def returns(self, value: object) -> None:
        call("returns", {"value": value})

    def abort_operation(self, message: object = None) -> NonRecoverableError:
        """Fails the operation for good once the script has ended."""
        call("abort_operation", str(message or ""))
        return NonRecoverableError(message)

    def retry_operation(
        self, message: object = None, retry_after: Optional[float] = None
    ) -> OperationRetry:
        """Asks for another attempt once the script has ended, however it does."""
        call("retry_operation", str(message or ""), retry_after)
        return OperationRetry(message, retry_after)

    def download_resource(self, resource_path: str, target_path: Target = None) -> str:
        return str(call("download_resource", _path(resource_path), _path(target_path)))

    def download_directory(self, directory: str, target_path: Target = None) -> str:
        return str(call("download_directory", _path(directory), _path(target_path)))

    def download_resource_and_render(
        self,
        resource_path: str,
        target_path: Target = None,
        template_variables: Optional[Entries] = None,
    ) -> str:
        store_all()  # the template may read them
        keywords = {
            "target_path": _path(target_path),
            "template_variables": json.loads(json.dumps(template_variables, default=_as_data)),
        }
        return str(call("download_resource_and_render", _path(resource_path), keywords))

    def get_resource(self, resource_path: str) -> bytes:
        return _content(lambda target: self.download_resource(resource_path, target))

    def get_resource_and_render(
        self, resource_path: str, template_variables: Optional[Entries] = None
    ) -> bytes:
        return _content(
            lambda to: self.download_resource_and_render(resource_path, to, template_variables)
        )

    def _offered(self, name: str) -> str:
        if (name in ("source", "target")) != (self.type == RELATIONSHIP_INSTANCE):
            raise NonRecoverableError(f"ctx.{name} cannot be used in a {self.type} operation")
        return name
