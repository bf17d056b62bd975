"""Guesses whole positions from what one seat knows, so that a search can play them out."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.random import Generator

from rulewright.compiler.bots.information_layout import Frame, Hideable, InformationLayout
from rulewright.compiler.bots.sampled_positions import sample_positions
from rulewright.compiler.graph.layout import AT
from rulewright.compiler.wasm.engine import Engine
from rulewright.compiler.wasm.results import Numbers, States

NEAREST = 8
"""Secrets are borrowed from at least so many sampled positions."""
WIDEST_RANGE = 1 << 16


class Determinizer:
    """Samples the *worlds* of a position: those that a seat cannot tell from the real one."""

    def __init__(self, plan: InformationLayout, engine: Engine) -> None:
        self.plan, self._engine = plan, engine
        self._zones = {zone.id: zone for zone in plan.zones}
        self._rank = {zone.id: rank for rank, zone in enumerate(plan.zones)}
        self._seen_slot = {thing.id: thing.seen for thing in plan.things}
        loose = [(thing.seen, thing.place, thing.depth) for thing in plan.things if thing.place]
        self._loose = np.array(loose, np.intp).reshape(-1, 3).T

    def unseen(self, state: Sequence[int], seats: int) -> dict[int, Hideable]:
        return {thing.id: thing for thing in self.plan.things if not state[thing.seen] & seats}

    def is_certain(self, state: Numbers, seats: int) -> bool:
        """Whether this is plainly the only world: all that is unseen lies in one shuffled heap."""
        frames = map(self.plan.frames.__getitem__, self._call_stack(state))
        if self.plan.kept or self.plan.pointers or any(f.locals or f.pointers for f in frames):
            return False
        seen, place, depth = self._loose
        zones = set(state[place[state[seen] & seats == 0]].tolist())
        is_heap = all(zone not in self._zones or not self._zones[zone].ordered for zone in zones)
        return len(zones) <= 1 and is_heap and not depth.any()

    def worlds(self, state: Sequence[int], seats: int, count: int, generator: Generator) -> States:
        """Positions that look like this one to those seats. If nothing is hidden, it alone."""
        unseen = self.unseen(state, seats)
        frames = {at: self.plan.frames[at] for at in self._call_stack(state)}
        worlds = np.tile(np.array(state, np.int32), (count, 1))
        unknown = self._deal(worlds, state, [t for t in unseen.values() if t.place], generator)
        for pointer in (*self.plan.pointers, *(p for f in frames.values() for p in f.pointers)):
            candidates = [thing for thing in pointer.things if thing in unseen]
            for slot in pointer.slots:
                if state[slot] in candidates:
                    look = unseen[state[slot]].look
                    alike = [thing for thing in candidates if unseen[thing].look == look]
                    worlds[:, slot] = generator.choice(alike, count)
                    unknown.add(slot)
        unknown |= self._sample_secrets(worlds, state, seats, frames, unknown, generator)
        return worlds if unknown else worlds[:1]

    def _call_stack(self, state: Sequence[int] | Numbers) -> Iterator[int]:
        at = state[AT]
        while True:
            yield at
            if not (at := state[self.plan.frames[at].link]):
                return

    def _deal(
        self, worlds: States, state: Sequence[int], loose: list[Hideable], generator: Generator
    ) -> set[int]:
        """Deals the unseen things again among their places, each behind the same back as before.

        A settled place of a shuffled pile stays settled, for whichever card is dealt to it.
        The zones that take the fewest things come first, so that all can be filled.
        """

        def lying(thing: Hideable) -> tuple[int, int, int, int, int, int]:
            zone, slot = self._zones.get(state[thing.place]), 0
            if zone:
                slot = state.index(thing.id, zone.count + 1)
            rank = self._rank[zone.id] if zone else len(self._rank)
            depth = state[thing.depth] if thing.depth else 0
            order = slot if zone and zone.ordered else depth
            return rank, thing.look, order, state[thing.seen], depth, slot

        if not loose:
            return set()
        ids, looks, seen, place = np.array([(t.id, t.look, t.seen, t.place) for t in loose]).T
        depth = np.array([thing.depth for thing in loose])
        rows, dealt = np.arange(len(worlds))[:, None], np.zeros((len(worlds), len(ids)), bool)
        for (rank, look), group in groupby(sorted(map(lying, loose)), lambda found: found[:2]):
            *_, masks, depths, slots = zip(*group, strict=True)
            zone = self.plan.zones[rank] if rank < len(self._rank) else None
            fits = (looks == look) & ((zone.low <= ids) & (ids <= zone.high) if zone else True)
            order = np.where(fits & ~dealt, generator.random(dealt.shape), 1).argsort(axis=1)
            taken = order[:, : len(slots)]
            dealt[rows, taken] = True
            worlds[rows, seen[taken]], worlds[rows, place[taken]] = masks, zone.id if zone else 0
            if depth.any():
                row, column = np.nonzero(depth[taken])
                worlds[row, depth[taken][row, column]] = np.array(depths)[column]
            if zone:
                worlds[:, slots] = ids[taken]
        for zone in filter(None, map(self._zones.get, {state[thing.place] for thing in loose})):
            if not zone.ordered:
                worlds[:, zone.count + 1 : zone.count + 1 + state[zone.count]].sort(axis=1)
        return set(place.tolist())

    def _sample_secrets(
        self,
        worlds: States,
        state: Sequence[int],
        seats: int,
        frames: dict[int, Frame],
        unknown: set[int],
        generator: Generator,
    ) -> set[int]:
        """Takes secret values from sampled positions that look most like this one.

        They are taken together, so that what holds between them holds in the guess too.
        """
        kept = [
            one
            for one in self.plan.kept
            if not (one.knowers & seats or (one.revealed and state[one.revealed]))
            or (one.on in self._seen_slot and not state[self._seen_slot[one.on]] & seats)
        ]
        wanted = {one.slot for one in kept}
        wanted |= {local.slot for frame in frames.values() for local in frame.locals}
        if not wanted:
            return wanted
        known = sorted({*self.plan.public, *frames[state[AT]].live} - unknown - wanted)
        donors = self._donors(state, seats, known, len(worlds), generator)
        for one in kept:
            # What is on a face that the donor saw may be what it became in the open.
            seen = self._seen_slot.get(one.on) if one.knowers & seats else None
            bare = donors[:, seen] & seats if seen else False
            worlds[:, one.slot] = np.where(bare, self.plan.initial[one.slot], donors[:, one.slot])
        if any(frame.locals for frame in frames.values()):
            stacks = [set(self._call_stack(row)) if row[AT] else set() for row in donors.tolist()]
            for at, frame in frames.items():
                there = [at in stack for stack in stacks]
                for local in frame.locals:
                    narrow = local.high - local.low < WIDEST_RANGE
                    any_ = (
                        generator.integers(local.low, local.high + 1, len(worlds)) if narrow else 0
                    )
                    worlds[:, local.slot] = np.where(there, donors[:, local.slot], any_)
        return wanted

    def _donors(
        self, state: Sequence[int], seats: int, known: list[int], count: int, generator: Generator
    ) -> States:
        positions = self._sampled.get(state[AT], self._anywhere)
        real, seen = np.array(state), list(self._seen_slot.values())
        apart = (positions[:, known] != real[known]).sum(axis=1)
        apart += ((positions[:, seen] ^ real[seen]) & seats != 0).sum(axis=1)
        furthest = np.sort(apart)[:NEAREST][-1]
        return generator.choice(positions[apart <= furthest], count)

    @cached_property
    def _sampled(self) -> dict[int, States]:
        return sample_positions(self._engine)

    @cached_property
    def _anywhere(self) -> States:
        """For a choice that no sampled game came to."""
        some = [positions[-64:] for positions in self._sampled.values()]
        return np.concatenate(some) if some else np.array([self.plan.initial], np.int32)
