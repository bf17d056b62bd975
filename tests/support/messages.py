"""Tells findings and refusals apart by their keys and arguments, and not by their words."""

import re
from contextlib import contextmanager
from string import Formatter

import pytest

from rulewright.dsl.diagnostics.catalogue import ENGLISH, _hole, table
from rulewright.dsl.diagnostics.message import Message


def messages_of(told):
    """Every message in a message, a finding or an exception, at any depth."""
    if hasattr(told, "diagnostics"):
        return [message for found in told.diagnostics for message in messages_of(found)]
    told = getattr(told, "diagnostic", told)
    said = (
        getattr(told, "problem", told),
        getattr(told, "hint", None),
        *getattr(told, "notes", ()),
    )
    return [part for message in said if message for part in message.parts()]


def says(told, key, /, **arguments):
    """Whether it has a message of that key, with these arguments among its own."""
    return any(
        message.key == key and all(pair in message.arguments for pair in arguments.items())
        for message in messages_of(told)
    )


def assert_says(told, *wanted):
    """Each of `wanted` is a message that `told` has, with some of its arguments, or a list."""
    for pattern in wanted:
        for one in pattern if isinstance(pattern, list) else [pattern]:
            assert says(told, one.key, **dict(one.arguments)), messages_of(told)


@contextmanager
def refused_with(error, *wanted):
    """As `refused`, for the messages of `assert_says`."""
    with pytest.raises(error) as raised:
        yield raised
    assert_says(raised.value, *wanted)


def suggesting(*names):
    return Message("common.did-you-mean", names=names)


@contextmanager
def refused(error, key, /, **arguments):
    """As `pytest.raises`, for an exception that `says` this."""
    with pytest.raises(error) as raised:
        yield raised
    assert says(raised.value, key, **arguments), messages_of(raised.value)


def shows(output, key, /, **arguments):
    """Whether a command's output has the message of that key, however it is worded today.

    A hole whose argument is not given may hold anything.
    """
    part, _, name = key.partition(".")
    pieces, pattern = list(Formatter().parse(table(f"messages/{part}", ENGLISH)[name])), ""
    assert arguments.keys() <= {hole for _, hole, _, _ in pieces}
    for text, hole, form, _ in pieces:
        pattern += re.escape(text)
        if hole in arguments:
            pattern += re.escape(_hole(arguments[hole], form, arguments))
        elif hole:
            pattern += ".*"
    return re.search(pattern, output) is not None
