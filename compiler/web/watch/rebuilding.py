"""A preview for each save: the cards at once, then the findings, the sheets, and the slow parts.

All but the cards are made in other processes, so that they never keep a card waiting.
"""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from threading import Event

from rulewright.compiler.outputs import used_files
from rulewright.compiler.runtime.worker_pool import Task, worker_pool
from rulewright.compiler.web.watch import jobs
from rulewright.compiler.web.watch.previews import Preview, Watched, read, with_cards
from rulewright.compiler.web.watch.watcher import saves
from rulewright.compiler.web.watch.workshop import Workshop
from rulewright.dsl.driver import Compiled
from rulewright.dsl.value_classes import evolve

_NEXT = {"findings": jobs.quick_check, "sheets": jobs.sheets}
_FIRST_FACES, _LATER_FACES = 12, 30
"""A new card renumbers all those after it. It is shown without waiting for them, and they are
drawn a few at a time, since the next save has to wait for those that are begun."""


def previews(
    watched: Watched,
    first: Compiled,
    stop: Event | None = None,
    wishes: Callable[[], Iterable[str]] = tuple,
) -> Generator[Preview, None, None]:
    """It goes on until `stop` is set. `first` says where the game's files are, and `wishes` gives
    the names of the products that have been asked for since it was last called."""
    used, preview, game = used_files(first), Preview(), first
    job: Task[jobs.Made] | None = None
    outdated = False
    with (
        worker_pool(1) as helper,
        closing(Workshop(watched)) as workshop,
        closing(saves(first.program.root.path.parent, used)) as ticks,
    ):
        for saved in ticks:
            if stop and stop.is_set():
                return
            before = preview
            if saved:
                workshop.give_way()
                preview, found = read(preview, watched)
                game, outdated = found or game, job is not None
                used |= used_files(game)
            if "cards" in preview.pending:
                most = _FIRST_FACES if saved and preview.cards else _LATER_FACES
                preview = with_cards(preview, game, watched.language, most)
            if job and job.done():
                preview = preview if outdated else _with(preview, job.result())
                job, outdated = None, False
            preview = workshop.tick(preview, wishes())
            if preview is not before:
                yield preview
            if not job and preview.pending and preview.pending[0] in _NEXT:
                job = helper.submit(_NEXT[preview.pending[0]], watched)


def _with(preview: Preview, made: jobs.Made) -> Preview:
    done = preview.after(preview.pending[0], made.notices)
    return evolve(done, sheets={**preview.sheets, **made.sheets})
