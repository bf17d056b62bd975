"""`frozen` and `evolve` as attrs has them, without the costs that a compiler pays too often.

To mypy they are attrs' own, so it refuses any change to a frozen object. Nothing guards against one
at run time, since that guard triples the cost of making an object. attrs would also compile three
methods for each of some 500 classes at every start, where closures do as well.
What a user makes or is handed by `api/` is better declared with attrs itself.
"""

from functools import cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["evolve", "frozen"]


def _frozen(cls: Any = None, *, eq: bool = True, repr: bool = True, **options: Any) -> Any:
    if cls is None:
        return partial(_frozen, eq=eq, repr=repr, **options)
    own = set(vars(cls))
    if options.keys() & {"cache_hash", "order"}:  # These build on the methods that attrs makes.
        options, eq = {**options, "eq": True, "unsafe_hash": True}, False
    cls = attrs.define(cls, **{"eq": False, **options}, repr=False, on_setattr=attrs.setters.NO_OP)
    key = attrgetter("__class__", *(field.name for field in attrs.fields(cls) if field.eq))

    def equals(self: object, other: object) -> Any:
        return key(self) == key(other) if type(self) is type(other) else NotImplemented

    methods = {"__eq__": equals, "__hash__": lambda self: hash(key(self))} if eq else {}
    for name, method in (methods | ({"__repr__": _shown} if repr else {})).items():
        if name not in own:
            setattr(cls, name, method)
    return cls


def _shown(value: Any) -> str:
    shown = (field.name for field in attrs.fields(type(value)) if field.repr)
    fields = ", ".join([f"{name}={getattr(value, name)!r}" for name in shown])
    return f"{type(value).__name__}({fields})"


def _evolve(value: Any, /, **changes: Any) -> Any:
    aliases, read = _parameters(cls := value.__class__)
    return cls(**dict(zip(aliases, read(value), strict=False), **changes))


@cache
def _parameters(cls: Any) -> tuple[list[str], Any]:
    """The names that `__init__` takes, and what reads their values. Two more make it a tuple."""
    fields = [field for field in attrs.fields(cls) if field.init]
    names = (*(field.name for field in fields), "__class__", "__class__")
    return [field.alias for field in fields], attrgetter(*names)


if TYPE_CHECKING:
    from attrs import evolve, frozen
else:
    evolve, frozen = _evolve, _frozen
