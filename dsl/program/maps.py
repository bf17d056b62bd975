"""Maps: pictures on which things stand, as `look on FIELD at FIELD` places them."""

from rulewright.dsl.program.display_hints import look_of
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import frozen


@frozen
class Pin:
    """A pin is where a thing stands on a map, in percent from the picture's top left corner.

    A thing that is `added` is not on the map when play begins.
    """

    map: Thing
    across: int
    down: int
    added: bool

    @property
    def revealed(self) -> Thing:
        """What has the picture with all that can be added: a part of the map, or else the map."""
        return next((part for part in self.map.parts if part.layers), self.map)


def pin_of(program: Program, thing: Thing) -> Pin | None:
    """None unless its fields name a thing and give two numbers."""
    look = look_of(thing)
    match [field.initial(thing.id) for field in look.on or ()]:
        case [int(id), (across, down)] if id:
            is_there = not look.when or bool(look.when.initial(thing.id)) != look.unless
            across, down = (min(100, max(0, share)) for share in (across, down))
            return Pin(program.thing(id), across, down, not is_there)
    return None
