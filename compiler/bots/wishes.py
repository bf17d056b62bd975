"""What a group wishes for while it knows no way to win: unread cards, and what may lead to one."""

from collections.abc import Collection, Iterator, Sequence

from rulewright.compiler.bots.fresh_starts import Attempt
from rulewright.compiler.bots.plans import Plans
from rulewright.compiler.bots.tasks import VICTORY, Task, Tasks
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.value_classes import frozen


@frozen
class Wish:
    """`worth` is how much of the clock the group would spend on it, once it is there. `promise` is
    how strongly it draws the group from elsewhere, where an unread card at the frontier is 1."""

    worth: float
    promise: float


TO_WIN = Wish(8, 1)
FOR_VICTORY = Wish(8, 1)
"""Something that a victory is known to need, while that is out of reach."""
LONG_SHOT = Wish(8, 1)
"""A victory that is in reach, but that the group doubts it can bring off."""
LAST_CHANCE = Wish(8, 8)
"""The same, when there is no fresh start to come."""
UNREAD = Wish(2.5, 1)
MYSTERY = Wish(6, 2)
"""A token whose use is not known yet. One whose use is known is worth only what it leads to."""
NOVEL = Wish(1.5, 0.5)
"""An item that the group has never had."""
USEFUL = Wish(0.5, 0)
"""Some money, or an item that it has had before."""
DEEPER = 1.2
"""How many times more a thing promises, for each step that it lies further from the start."""


class Curiosity:
    """The wishes of one who knows some tasks. Authors put what matters behind locks and tests, so a
    thing is the more promising, the more it takes to get to it from the start.

    While there is a fresh start to come, only the locks that will stay open count toward that.
    After the last, only the others do: those are what a winning attempt has to get through.
    """

    def __init__(
        self, tasks: Tasks, known: Sequence[Task], first: Sequence[int], attempt: Attempt
    ) -> None:
        self._milestones, self._attempt = tasks.milestones, attempt
        whole = Plans(known, first)
        locks = (n for n in whole.last if self._milestones[n].fact)
        open_ = [n for n in locks if (n in attempt.kept) == attempt.is_last]
        self._steps = Plans(known, [*first, *open_]).steps
        self._sites = {task.gives: task.steps for task in known}
        self._uses = {need for task in known if task.gives in whole.last for need in task.needs}

    def wishes(self, plans: Plans, had: bytes) -> dict[int, Wish]:
        """For what is within reach. `had` tells of each milestone whether it has ever held."""
        wanted = (n for n, task in plans.last.items() if task and task.site and n != VICTORY)
        found = {n: wish for n in wanted if (wish := self._wish(n, bool(had[n])))}
        depths = {n: (self._steps.get(n) or self._sites[n]).bit_count() for n in found}
        deepest = max(depths.values(), default=0)
        return {
            n: Wish(wish.worth, wish.promise * DEEPER ** (depths[n] - deepest))
            for n, wish in found.items()
        }

    def _wish(self, number: int, was_had: bool) -> Wish | None:
        one = self._milestones[number]
        if one.fact is None:
            return UNREAD
        subject, field = one.fact.subject, one.fact.field
        if field is None:
            return USEFUL if was_had else NOVEL
        if one.is_amount:
            return USEFUL if one.level == 1 and field.axis else None
        is_a_mark = isinstance(subject, Thing) and subject.parent
        if is_a_mark or number in self._uses:
            return None
        return MYSTERY if self._attempt.is_last or number in self._attempt.kept else NOVEL


def toward_victory(tasks: Collection[Task], plans: Plans) -> Iterator[int]:
    """What can be had now, of all that a victory which is still out of reach is known to need."""
    waiting = [VICTORY]
    for number in waiting:
        if number in plans.last:
            yield number
        else:
            needs = (need for task in tasks if task.gives == number for need in task.needs)
            waiting += [need for need in dict.fromkeys(needs) if need not in waiting]
