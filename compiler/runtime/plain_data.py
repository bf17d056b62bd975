"""Turns attrs objects into JSON values and back. Unlike `pickle`, it makes only the classes that
it is given, and runs none of their code."""

from collections.abc import Callable, Iterable
from typing import Any

from attrs import fields

_COLLECTIONS: dict[str, Callable[[Iterable[Any]], object]] = {
    kind.__name__: kind for kind in (tuple, list, set, frozenset, dict)
}


class PlainData:
    """A collection or an object becomes a list: the name of its class, and then its parts."""

    def __init__(self, *classes: type) -> None:
        self._classes = {each.__name__: each for each in classes}

    def of(self, value: Any) -> object:
        """Raises `TypeError` for a value that could not be made again exactly."""
        kind, name = type(value), type(value).__name__
        if kind in (str, int, bool, float, type(None)):
            return value
        if self._classes.get(name) is kind:
            return [name, *(self.of(getattr(value, field.name)) for field in fields(kind))]
        if _COLLECTIONS.get(name) is kind:
            return [name, *map(self.of, value.items() if kind is dict else value)]
        raise TypeError(name)

    def restored(self, data: Any) -> Any:
        """Raises `LookupError`, `TypeError` or `ValueError` for what `of` cannot have given."""
        if not isinstance(data, list):
            return data
        name, parts = data[0], map(self.restored, data[1:])
        if name in _COLLECTIONS:
            return _COLLECTIONS[name](parts)
        made: object = object.__new__(kind := self._classes[name])
        for field, part in zip(fields(kind), parts, strict=True):
            object.__setattr__(made, field.name, part)
        return made
