"""Carries a campaign from a saved game of one episode into the set-up of the next."""

from rulewright.compiler.play.resume import resume
from rulewright.compiler.play.save_file import BadRecord, Record
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.driver import Compiled, WrongCall
from rulewright.dsl.program.claims import Setup
from rulewright.dsl.resolve.campaigns import has_mistakes
from rulewright.dsl.value_classes import evolve


def setup_after(game: Compiled, record: Record) -> Setup:
    """The set-up of `game` for those who have played that game of the earlier episode.

    The save is replayed, so it hands on what today's rules say. It also gives the number of
    players, if this episode allows it. What the caller has set stays as it is.
    """
    program, asked = game.program, game.program.setup
    if (earlier := program.campaign.earlier) is None:
        raise WrongCall(Message("campaigns.follows-nothing", name=program.root.name))
    if record.game != earlier.name:
        raise BadRecord(Message("campaigns.other-game", saved=record.game, name=earlier.name))
    played = game.earlier_episode(record.setup)
    if errors := [found for found in played.diagnostics if found.severity == "error"]:
        raise has_mistakes(earlier.name, earlier.span, errors[0])
    resumed = resume(played, record)
    if resumed.warning:
        raise BadRecord(resumed.warning)
    if resumed.session.status != "ended":
        raise BadRecord(Message("campaigns.not-over"))
    if not (values := resumed.session.handed_on()):
        raise BadRecord(Message("campaigns.lost"))
    wanted = {track.name for track in program.campaign.asked}
    settings = tuple((name, typed) for name, typed in values.items() if name in wanted)
    players = record.setup.players if record.setup.players in program.player_counts else None
    return evolve(asked, players=asked.players or players, settings=(*asked.settings, *settings))
