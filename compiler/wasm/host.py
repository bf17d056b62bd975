"""A module running under wasmtime, called with numpy arrays."""

from functools import cache
from struct import Struct
from time import perf_counter
from typing import Any

import numpy as np
import wasmtime
from numpy.typing import NDArray

from rulewright.compiler.runtime.interrupts import interruptible
from rulewright.compiler.wasm.features import MOST_WAYS
from rulewright.compiler.wasm.memory import LINE
from rulewright.compiler.wasm.module import PAGE
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.diagnostics.usage_error import WrongCall
from rulewright.dsl.value_classes import frozen

FEW = 16
LONG_SECONDS = 0.05
"""A call for more than `FEW` games or states is made where Ctrl-C can leave it, unless the last
one says that it will take less than this. Every export takes that number first."""


class TooManyWays(WrongCall):
    """A choice or a chance has more ways to go than can be listed."""

    def __init__(self) -> None:
        super().__init__(Message("play.too-many-ways", most=MOST_WAYS))


@frozen(eq=False)
class Out:
    """An array that the call fills. If it is `updated`, the call also reads what it held."""

    array: NDArray[Any]
    updated: bool = False


@frozen
class ScratchBuffer:
    """So many bytes, for the call's own use."""

    size: int


Argument = int | float | NDArray[Any] | Out | ScratchBuffer | None


@cache
def _compiler() -> wasmtime.Engine:
    config = wasmtime.Config()
    # A pool of compiler threads would not survive a fork into worker processes.
    config.parallel_compilation = False
    return wasmtime.Engine(config)


class _Trampoline:
    """Passes a function its arguments through memory.

    wasmtime converts each one in Python, which takes longer than most of our calls do.
    """

    def __init__(self, store: wasmtime.Store, function: wasmtime.Func) -> None:
        type_ = function.type(store)
        parameters, results = tuple(map(str, type_.params)), tuple(map(str, type_.results))
        exports = wasmtime.Instance(store, _relay(parameters, results), [function]).exports(store)
        relay, memory = exports["relay"], exports["memory"]
        assert isinstance(relay, wasmtime.Func) and isinstance(memory, wasmtime.Memory)
        self._store, self._relay, self._memory = store, relay, memory.get_buffer_ptr(store)
        self._arguments = Struct("<" + "".join(_FORMATS[parameter] for parameter in parameters))
        self._results = Struct("<" + "".join(_FORMATS[result] for result in results))

    def call(self, arguments: list[int | float]) -> int:
        self._arguments.pack_into(self._memory, 0, *arguments)
        self._relay(self._store)
        return int(sum(self._results.unpack_from(self._memory)))


_FORMATS = {"i32": "i4x", "i64": "q", "f64": "d"}


@cache
def _relay(parameters: tuple[str, ...], results: tuple[str, ...]) -> wasmtime.Module:
    loads = (f"({type_}.load (i32.const {8 * place}))" for place, type_ in enumerate(parameters))
    call = f"(call $function {''.join(loads)})"
    body = f"({results[0]}.store (i32.const 0) {call})" if results else call
    signature = f"(param {' '.join(parameters)}) (result {' '.join(results)})"
    text = f"""(module (import "" "" (func $function {signature}))
        (memory (export "memory") 1 1) (func (export "relay") {body}))"""
    return wasmtime.Module(_compiler(), text)


class Host:
    """One instance of a module, with its memory."""

    def __init__(self, text: str) -> None:
        self._store = wasmtime.Store(_compiler())
        module = interruptible(lambda: wasmtime.Module(_compiler(), text))
        instance = wasmtime.Instance(self._store, module, [])
        self._is_running = False
        self._exports = instance.exports(self._store)
        memory = self._exports["memory"]
        assert isinstance(memory, wasmtime.Memory)
        self._memory = memory
        self._arena = self._global("arena")
        self._bytes = self._view()
        self._seconds_each: dict[str, float] = {}
        self._entrances: dict[str, _Trampoline] = {}

    def call(self, name: str, *arguments: Argument) -> int:
        """An array is passed as its address in the arena, and none as 0."""
        if self._is_running:
            raise RuntimeError("this module was interrupted, and cannot be called again")
        given: list[int | float] = []
        end = self._arena
        for argument in arguments:
            if argument is None or isinstance(argument, int | float):
                given.append(0 if argument is None else argument)
            else:
                given.append(end)
                end += (_size(argument) // LINE + 2) * LINE
        self._reserve(end)
        for argument, address in zip(arguments, given, strict=True):
            if isinstance(argument, Out) and argument.updated:
                argument = argument.array
            if isinstance(argument, np.ndarray):
                self._like(argument, int(address))[...] = argument
        result = self._run(name, given)
        for argument, address in zip(arguments, given, strict=True):
            if isinstance(argument, Out):
                argument.array[...] = self._like(argument.array, int(address))
        return result

    def peek(self, address: int, size: int) -> NDArray[np.uint8]:
        return self._bytes[address : address + size].copy()

    def _run(self, name: str, given: list[int | float]) -> int:
        if name not in self._entrances:
            function = self._exports[name]
            assert isinstance(function, wasmtime.Func)
            self._entrances[name] = _Trampoline(self._store, function)
        try:
            if given[0] <= FEW:
                return self._entrances[name].call(given)
            if self._seconds_each.get(name, LONG_SECONDS) * given[0] < LONG_SECONDS:
                return self._to_the_end(name, given)
            self._is_running = True
            return interruptible(lambda: self._to_the_end(name, given))
        except wasmtime.Trap:
            if self._global("overflowed"):
                raise TooManyWays from None
            raise

    def _to_the_end(self, name: str, given: list[int | float]) -> int:
        began = perf_counter()
        try:
            return self._entrances[name].call(given)
        finally:
            self._is_running = False
            self._seconds_each[name] = (perf_counter() - began) / given[0]

    def _global(self, name: str) -> int:
        found = self._exports[name]
        assert isinstance(found, wasmtime.Global)
        return int(found.value(self._store))

    def _reserve(self, end: int) -> None:
        if end > len(self._bytes):
            self._memory.grow(self._store, (end - len(self._bytes)) // PAGE + 1)
            self._bytes = self._view()

    def _view(self) -> NDArray[np.uint8]:
        return np.frombuffer(memoryview(self._memory.get_buffer_ptr(self._store)), np.uint8)

    def _like(self, array: NDArray[Any], address: int) -> NDArray[Any]:
        return self._bytes[address : address + array.nbytes].view(array.dtype).reshape(array.shape)


def _size(argument: NDArray[Any] | Out | ScratchBuffer) -> int:
    if isinstance(argument, ScratchBuffer):
        return argument.size
    return argument.array.nbytes if isinstance(argument, Out) else argument.nbytes
