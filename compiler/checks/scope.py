"""Says which set-up the verdicts of a report cover."""

from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.program.const_eval import as_typed
from rulewright.dsl.program.game import Program
from rulewright.dsl.value_classes import evolve, frozen

MOST_SETTINGS_TOLD = 4
"""Of a game with more, only the settings that the caller has set are named in words."""


@frozen
class Scope:
    """A scope is one set-up in full: its variants, its number of players and its settings.

    `asked` has the names of the settings that the caller has set, and `options` the options of
    the command line that would give this game another set-up.
    """

    setup: Setup
    asked: tuple[str, ...]
    options: tuple[str, ...]

    def described(self) -> Message:
        variants, settings = self.setup.variants, self.setup.settings
        few = len(settings) <= MOST_SETTINGS_TOLD
        told = [(name, value) for name, value in settings if few or name in self.asked]
        parts = [Message("scope.players", n=self.setup.players or 1)]
        if variants:
            parts.append(Message("scope.variants", names=list(variants)))
        elif "--variant" in self.options:
            parts.append(Message("scope.no-variant"))
        parts += [Message("scope.setting", name=name, value=value) for name, value in told]
        if len(told) < len(settings):
            parts.append(Message("scope.other-settings" if told else "scope.all-settings"))
        return Message("scope.one-setup", parts=parts)


def scope_of(program: Program) -> Scope:
    values = ((one.name, as_typed(program, one.value, one.type)) for one in program.settings)
    setup = Setup(
        tuple(variant.name for variant in program.variants if variant.active),
        len(program.players),
        tuple((name, value) for name, value in values if value is not None),
    )
    received = {track.name for track in program.campaign.received}
    given = tuple(pair for pair in program.setup.settings if pair[0] in received)
    setup = evolve(setup, settings=(*setup.settings, *given))
    varies = {
        "--variant": bool(program.variants),
        "--players": len(program.player_counts) > 1,
        "--set": bool(program.settings or received),
    }
    asked = tuple(name for name, _ in program.setup.settings)
    return Scope(setup, asked, tuple(option for option in varies if varies[option]))
