"""Our `frozen` and `evolve` must behave as those of attrs do, which mypy takes them for."""

import attrs
import pytest

from rulewright.dsl import value_classes


def classes(frozen):
    @frozen
    class Pair:
        left: int
        _right: tuple = ()
        note: str = attrs.field(default="", eq=False, repr=False)
        made: list = attrs.field(factory=list, init=False, eq=False)

    @frozen
    class Twin(Pair):
        pass

    @frozen(eq=False)
    class Unique:
        left: int

    @frozen(order=True)
    class Ranked:
        left: int

    @frozen(cache_hash=True)
    class Cached:
        left: int

    @frozen
    class Empty:
        pass

    return Pair, Twin, Unique, Ranked, Cached, Empty


def observed(library):
    pair, twin, unique, ranked, cached, empty = classes(library.frozen)
    values = [pair(1), pair(1, note="x"), pair(1, (2,)), twin(1), empty(), empty(), 1]
    values += [kind(n) for kind in (unique, ranked, cached) for n in (1, 1, 2)]
    values[0].made.append(1)
    changed = [library.evolve(values[0], right=(2,)), library.evolve(values[4])]
    equal = [[one == other for other in values] for one in (*values, *changed)]
    return equal, len(set(values)), list(map(repr, values + changed)), ranked(1) < ranked(2)


def test_they_compare_hash_show_and_evolve_alike():
    assert observed(value_classes) == observed(attrs)


def test_a_change_to_no_field_is_refused():
    with pytest.raises(TypeError):
        value_classes.evolve(classes(value_classes.frozen)[0](1), middle=2)
