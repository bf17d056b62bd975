"""A game's links, looked up from either end, and the slots of the state that its facts lie in."""

from collections import defaultdict
from collections.abc import Iterable

from rulewright.compiler.checks.bodies import Bodies
from rulewright.compiler.checks.story.links import Link, links_of
from rulewright.compiler.checks.story.reading import Fact, Reader, Through
from rulewright.compiler.graph.rules import Graph
from rulewright.dsl.program.entities import Entity, Thing
from rulewright.dsl.program.truths import Claim


class Story:
    def __init__(self, bodies: Bodies, graph: Graph) -> None:
        self.bodies = bodies
        self.graph = graph
        self.links = links_of(bodies)
        self.at: defaultdict[object, list[Link]] = defaultdict(list)
        self.about: defaultdict[object, list[Link]] = defaultdict(list)
        for link in self.links:
            self.at[link.site].append(link)
            self.about[link.fact.subject].append(link)
        self.variables = {v.field: v for v in graph.layout.variables if v.field}
        self.endings = graph.program.standard["ending"].things
        victory = graph.program.standard_field("ending", "victory")
        self.victories = [ending for ending in self.endings if victory.initial(ending.id)]

    def givers(self, subject: object) -> list[Link]:
        return [link for link in self.about[subject] if link.verb in ("gives", "ends")]

    def gates(self, site: object) -> list[Link]:
        return [link for link in self.at[site] if link.gate]

    def slots(self, fact: Fact) -> tuple[list[int], int | None]:
        """Where a fact lies and, if it is that a field names its subject, the value to look for."""
        subject, field = fact.subject, fact.field
        variable = self.variables.get(field) if field else self.graph.layout.place
        if variable is None:
            return [], None
        everywhere = range(variable.offset, variable.offset + variable.size)
        if not isinstance(subject, Thing):
            return list(everywhere), None
        if variable.axes and subject.id in (last := variable.axes[-1]):
            return list(everywhere[subject.id - last.first :: last.size]), None
        return (list(everywhere), subject.id) if field else ([], None)

    def asked_by(self, claim: Entity) -> list[Fact]:
        """What would help a `possible` or challenge to hold, or an `always` or `never` to fail."""
        if not isinstance(claim, Claim) or claim.condition is None:
            return []
        facts = Reader(self.bodies).facts(claim.condition, {}, claim.role != "always")
        return [fact for fact, helps in facts if helps and not isinstance(fact.subject, Through)]

    def bearing_on(
        self, goals: Iterable[Entity], stated: Iterable[Fact] = ()
    ) -> tuple[list[Fact], list[Entity]]:
        """The facts that may be needed on the way to `goals`, and the things to be visited."""
        facts = dict.fromkeys(stated)
        waiting: list[object] = [*goals, *(fact.subject for fact in facts)]
        seen = dict.fromkeys(waiting)
        while waiting:
            subject = waiting.pop()
            givers = self.givers(subject)
            needs = [link.fact for link in self.gates(subject)]
            needs += [guard for link in givers for guard in link.guards]
            needs += [k.fact for k in givers if k.verb == "gives" and isinstance(subject, Thing)]
            facts.update(dict.fromkeys(needs))
            following = [*(fact.subject for fact in needs), *(link.site for link in givers)]
            for other in (*following, subject.parent if isinstance(subject, Thing) else None):
                is_clock = getattr(other, "clock", False)
                if other is not None and other not in seen and not is_clock:
                    seen[other] = None
                    waiting.append(other)
        lasting = [fact for fact in facts if not (fact.field and fact.field.clock)]
        return lasting, [entity for entity in seen if isinstance(entity, Entity)]
