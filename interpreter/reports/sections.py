"""The part of a report that shows one result, as HTML."""

from collections.abc import Mapping, Sequence
from functools import cache, singledispatch
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..core.examples import Examples
from ..engines.agent.loop import Agent
from ..engines.automata.compare import Holder, placed
from ..engines.automata.comparison import Comparison
from ..engines.automata.graph import UpdateGraph
from ..engines.automata.machine import unfolded
from ..engines.automata.mixture import Mixture
from ..engines.automata.protocol import Machine
from ..engines.automata.register_machine import RegisterMachine
from ..engines.automata.stochastic import StochasticMachine, by_rank
from ..engines.induce.concept import Concept
from . import concepts, films, machines, models
from .chances import with_chances
from .charts import learning_curves
from .differences import differences
from .explorer import explorer
from .policies import Solution, policy_picture
from .registers import register_machine
from .results import Exam, Plan
from .steppers import graph_stepper, machine_stepper, register_stepper
from .svg import harmless
from .tables import Table
from .values import counted

_MOST_FILMS = 2

Arguments = Mapping[str, Any]


@cache
def templates() -> Environment:
    return Environment(
        loader=PackageLoader(str(__package__)),
        autoescape=True,
        finalize=harmless,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _part(name: str, *given: Any) -> str:
    return str(getattr(templates().get_template("parts.html").module, name)(*given))


def section(result: Any, arguments: Arguments) -> str:
    """`arguments` are those of the call that gave it. Many results have no pictures."""
    if isinstance(arguments.get("of"), Concept):  # an accuracy
        return _mistakes(arguments["of"], arguments["on"])
    match result:
        case Concept():
            return _concept(result, arguments)
        case Agent():
            return _agent(result)
        case Holder():
            machine = placed(result)
            return own_section(
                machine.at(machine.start or machine.state), models.given_names(result)
            )
        case Solution():
            return _part("figure", "The policy", "", policy_picture(result))
        case Comparison() if result:
            caption = "Under each move stand the two answers; those that differ are red."
            return _part("figure", "Differences", caption, differences(result))
        case Plan():
            return _plan(result)
        case Exam():
            return _exam(result)
    return ""


@singledispatch
def own_section(machine: Machine, names: Sequence[str]) -> str:
    """A kind of model, to step through."""
    listed = unfolded(machine)
    pictured = machines.state_machine(listed, names)
    return _part("state_machine", machine_stepper(listed, names), pictured)


@own_section.register
def _with_chances(machine: StochasticMachine, names: Sequence[str]) -> str:
    ranked, chances = by_rank(machine)
    data = machine_stepper(ranked, names) | {"chances": chances}
    pictured = machines.state_machine(with_chances(machine), names)
    what = "answer, with its chance if it is uncertain; a button draws one"
    return _part("state_machine", data, pictured, "Stochastic machine", what)


@own_section.register
def _with_choices(machine: Mixture, names: Sequence[str]) -> str:
    """Its note gives the choices."""
    return own_section(machine.plain, names)


@own_section.register
def _graph(graph: UpdateGraph, names: Sequence[str]) -> str:
    pictures = models.update_graph(graph), models.forest(graph)
    example = models.telling_test(graph)
    return _part("update_graph", graph_stepper(graph), *pictures, example, graph.tests[example])


@own_section.register
def _registers(machine: RegisterMachine, names: Sequence[str]) -> str:
    what = "what it copies, all at once; other registers keep their values"
    pictured = register_machine(machine)
    return _part("state_machine", register_stepper(machine), pictured, "Register machine", what)


def _concept(concept: Concept, arguments: Arguments) -> str:
    sets = {"example": arguments["examples"], "test example": arguments.get("test")}
    return _opened(concept, {noun: each for noun, each in sets.items() if each is not None})


def _mistakes(concept: Concept, examples: Examples) -> str:
    return _opened(concept, {"example": examples}) if concepts.wrong_rows(concept, examples) else ""


def _opened(concept: Concept, sets: Mapping[str, Examples]) -> str:
    return _part("concept", explorer(concept, sets)) + _part("key", concepts.key(concept))


def _plan(plan: Plan, title: str = "The plan") -> str:
    if plan.actions is None:
        return ""
    if plan.stop == "needs_reset":
        title += ", after a reset"
    caption = f"{counted(len(plan.actions), 'move')}; each frame shows the world after its move."
    return _part("figure", title, caption, films.plan_film(plan))


def _exam(exam: Exam) -> str:
    """Failures come first, as there is more to learn from them; then a success."""
    numbered = list(enumerate(exam.plans, 1))
    planless = [(number, plan) for number, plan in numbered if plan.actions is None]
    missed = [
        (n, plan) for n, plan in numbered if plan.actions is not None and not plan.reaches_goal
    ]
    reached = [(number, plan) for number, plan in numbered if plan.reaches_goal]
    html = ""
    if planless:
        rows = [{"layout": number, "why": str(plan)} for number, plan in planless]
        title = f"No plan for {counted(len(rows), 'layout')}"
        html += _part("folded_table", title, Table(list(rows[0]), rows))
    for number, plan in planless[:_MOST_FILMS]:
        html += _part("figure", f"Layout {number}: no plan", "As it starts.", films.start_of(plan))
    for number, plan in missed[:_MOST_FILMS] + reached[: max(1, _MOST_FILMS - len(missed))]:
        html += _plan(plan, f"Layout {number}: {'reached' if plan.reaches_goal else 'missed'}")
    return html


def _agent(agent: Agent[Any]) -> str:
    if not agent.episodes:
        return ""
    rows = [
        {
            "episode": number,
            "guide": episode.guide,
            "moves": len(episode.actions),
            "reached": episode.reached,
            "mistakes about rewards": episode.goal_mistakes,
            "mistakes about moves": episode.rule_mistakes,
            "concept": episode.concept,
        }
        for number, episode in enumerate(agent.episodes, 1)
    ]
    caption = "A mistake is a reward, or the result of a move, that the agent did not foresee."
    html = _part("charts", learning_curves(agent).items(), caption)
    html += _part("folded_table", "Episodes", Table(list(rows[0]), rows))
    last = agent.episodes[-1]
    if agent.concept is not None:
        graph = concepts.operator_graph(agent.concept, [last.frames[last.attempt]])
        html += _part("figure", "The goal as learned", "On the last episode's outcome.", graph)
        html += _part("key", concepts.key(agent.concept))
    return html
