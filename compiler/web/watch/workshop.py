"""Makes the slow parts of a preview behind the quick ones, and drops them at the next save."""

from collections.abc import Iterable
from contextlib import ExitStack

from rulewright.compiler.runtime.worker_pool import Task, WorkerPool, WorkersLost, worker_pool
from rulewright.compiler.web.watch import jobs
from rulewright.compiler.web.watch.notices import TABLE, joined, refusal
from rulewright.compiler.web.watch.previews import Preview, Product, Watched
from rulewright.dsl.value_classes import evolve


class Workshop:
    """One worker makes the table and then the full check. Another makes what the page asks for."""

    def __init__(self, watched: Watched) -> None:
        self._watched, self._stack = watched, ExitStack()
        self._pool: WorkerPool | None = None
        self._check: Task[jobs.Made] | None = None
        self._making: dict[str, Task[Product]] = {}
        self._wished: dict[str, None] = {}

    def give_way(self) -> None:
        """Stops whatever is under way. Idle workers are kept, since they are slow to start."""
        if self._check or self._making:
            self.close()

    def close(self) -> None:
        self._stack.close()
        self._pool, self._check, self._making = None, None, {}

    def tick(self, preview: Preview, wishes: Iterable[str]) -> Preview:
        """Takes in what is finished and begins what is due. A wish outlasts a save."""
        known = {*jobs.PRODUCTS, *(one.table for one in preview.notices)}
        self._wished |= dict.fromkeys(name for name in wishes if name in known)
        try:
            preview = self._finished(preview)
            if not preview.stale and not preview.pending:
                self._begin(preview)
        except WorkersLost as lost:
            failed = Product(preview.save, none=str(lost.problem))
            products = {**preview.products, **dict.fromkeys(self._making, failed)}
            preview = evolve(preview, products=products)
            made = jobs.Made((refusal(lost.problem, "full"),), starts=preview.starts)
            preview = _checked(preview, made) if self._check else preview
            self.close()
        return preview

    def _finished(self, preview: Preview) -> Preview:
        for name, task in list(self._making.items()):
            if task.done():
                preview = evolve(preview, products={**preview.products, name: task.result()})
                del self._making[name]
        if self._check and self._check.done():
            preview, self._check = _checked(preview, self._check.result()), None
        return preview

    def _begin(self, preview: Preview) -> None:
        fresh = {name for name, made in preview.products.items() if made.save == preview.save}
        self._wished = {name: None for name in self._wished if name not in fresh}
        tables = {one.table: one for one in preview.notices}
        wanted = [] if self._making.keys() - {TABLE} else [n for n in self._wished if n != TABLE]
        for name in dict.fromkeys([TABLE, *wanted[:1]]):
            if name in fresh or name in self._making:
                continue
            if name in jobs.PRODUCTS:
                job = (name, self._watched, preview.save)
            elif trace := name in tables and tables[name].trace:
                job = (TABLE, evolve(self._watched, setup=trace.setup), preview.save)
            else:
                del self._wished[name]
                continue
            self._making[name] = self._workers().submit(jobs.product, *job)
        if TABLE in fresh and not preview.fully_checked and not self._check:
            self._check = self._workers().submit(jobs.full_check, self._watched)

    def _workers(self) -> WorkerPool:
        self._pool = self._pool or self._stack.enter_context(worker_pool(2))
        return self._pool


def _checked(preview: Preview, made: jobs.Made) -> Preview:
    """The full check has the last word on all that the quick one found."""
    stages = {one.gist: one.stage for one in preview.notices}
    found = (evolve(one, stage=stages.get(one.gist, "full")) for one in made.notices)
    kept = (one for one in preview.notices if one.stage != "findings")
    return evolve(
        preview,
        notices=joined(found, kept),
        earlier=(),
        fully_checked=True,
        starts=made.starts,
        sources={**made.sources, **preview.sources},
    )
