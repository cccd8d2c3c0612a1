"""What an operation is. Every front end is derived from these declarations."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    NamedTuple,
    TypeVar,
    get_args,
    get_origin,
)

from msgspec import Struct, structs

from cavebase.advice import Frontend
from cavebrowse import paths

Kind = Literal["text", "int", "flag", "path", "steps"]
R = TypeVar("R", covariant=True)
Declared = TypeVar("Declared", bound="type[Request[Any]]")
if TYPE_CHECKING:
    import typing_extensions

    A = typing_extensions.TypeVar("A", covariant=True, default="Request[Any]")
else:
    A = TypeVar("A", covariant=True)


class Param(NamedTuple):
    name: str  # the flag is `--name`, with hyphens for underscores
    kind: Kind
    help: str
    positional: bool = False
    many: bool = False  # a repeatable flag, or all the remaining words
    required: bool = False
    default: Any = None
    choices: tuple[str, ...] = ()
    minimum: int = 0
    maximum: int = 2**31  # of a number, or of a text's UTF-8 bytes
    metavar: str = ""
    hidden: bool = False  # set by a front door, never typed
    spelled: str = ""  # the flag, where Python reserves its name

    @property
    def flag(self) -> str:
        return "--" + (self.spelled or self.name).replace("_", "-")


def arg(help: str, kind: Kind = "text", **how: Any) -> Param:
    """Annotates a request's field. Its name, type and default give the rest of its `Param`."""
    return Param("", kind, help, **how)


def word(help: str, metavar: str = "", kind: Kind = "text", **how: Any) -> Param:
    return arg(help, kind, positional=True, metavar=metavar, **how)


class Request(Struct, Generic[R]):
    """One operation's arguments. `R` is the type of its result."""

    operation: ClassVar["Operation"]

    def change(self) -> str:
        """What a read-only policy refuses this as, or "" if it only reads."""
        return "" if self.operation.read_only else self.operation.name


class Operation(NamedTuple):
    name: str  # one word, or two for a subcommand
    request: type[Request[Any]]
    handler: str  # "module:function" in this package, so that the table imports no handler
    group: str
    read_only: bool = False
    # service: `async def handler(service, call)`, run by the service.
    # local: `def handler(call)`, run in the caller's process.
    # terminal: as local, but it uses the standard streams itself, so only the CLI offers it.
    runs: Literal["service", "local", "terminal"] = "local"
    # A local handler that the CLI uses when no service is running, to save starting one.
    without_service: str = ""

    @property
    def params(self) -> tuple[Param, ...]:
        return tuple(param for base in self.request.__mro__ for param in own_params(base))

    @property
    def summary(self) -> str:
        return (self.request.__doc__ or "").partition("\n")[0]

    @property
    def details(self) -> str:
        return inspect.cleandoc(self.request.__doc__ or "").partition("\n\n")[2]


def operation(name: str, handler: str, group: str, **how: Any) -> Callable[[Declared], Declared]:
    """Declares a request as an operation. Its docstring is the operation's help."""

    def declare(request: Declared) -> Declared:
        request.operation = Operation(name, request, handler, group, **how)
        return request

    return declare


def declared_in(*modules: ModuleType) -> list[Operation]:
    classes = (each for module in modules for each in vars(module).values())
    return [vars(c)["operation"] for c in classes if isinstance(c, type) and "operation" in vars(c)]


@cache
def own_params(request: Any) -> tuple[Param, ...]:
    hints = {
        n: h for n, h in inspect.get_annotations(request).items() if hasattr(h, "__metadata__")
    }
    fields = {field.name: field for field in structs.fields(request)} if hints else {}
    params = []
    for name, hint in hints.items():
        declared, param = get_args(hint)
        types, default = (declared, *get_args(declared)), fields[name].default
        kind = "flag" if bool in types else "int" if int in types else param.kind
        params.append(
            param._replace(
                name=name,
                kind=kind,
                many=get_origin(declared) is list and kind != "steps",
                required=fields[name].required,
                default=default if type(default) in (int, str) else None,
            )
        )
    return tuple(params)


class Call(NamedTuple, Generic[A]):
    """A request, and where it was made."""

    args: A
    cwd: str
    env: Mapping[str, str]
    frontend: Frontend = "cli"
    progress: Callable[[str], object] = len  # tells the caller how far a long call has come
    notice: Callable[[str], object] = len  # tells them what the call waits for them to do

    @property
    def home(self) -> str:
        return paths.home(self.env, self.cwd)

    def path(self, given: str) -> str:
        return paths.absolute(given, self.env, self.cwd)


def load(handler: str) -> Callable[..., Any]:
    module, _, name = handler.partition(":")
    function: Callable[..., Any] = getattr(import_module(f"cavebrowse.{module}"), name)
    return function


Json = Annotated[bool, arg("print one JSON object")]
DryRun = Annotated[bool, arg("print the change and make none")]
Handle = Annotated[str, word("as in ccr_a265268d4c36")]
