import typing

from .api.calls.analyse import analyse as analyse
from .api.calls.compare import compare as compare
from .api.calls.examine import examine as examine
from .api.calls.induce import induce as induce
from .api.calls.learn import learn as learn
from .api.calls.learn_log import learn_log as learn_log
from .api.calls.load_agent import load_agent as load_agent
from .api.calls.load_dot import load_dot as load_dot
from .api.calls.load_examples import load_examples as load_examples
from .api.calls.needed import needed as needed
from .api.calls.plan import plan as plan
from .api.calls.sample import sample as sample
from .api.calls.solve import solve as solve
from .api.calls.train import train as train
from .api.calls.verify import verify as verify
from .api.concepts import load_concept as load_concept
from .api.exports import save_world as save_world
from .api.program import Program as Program
from .api.program import load as load
from .api.world import World as World
from .core.environment import Environment as Environment
from .core.errors import InputError as InputError
from .core.errors import RunError as RunError
from .core.examples import Examples as Examples
from .core.operators import OperatorTable as OperatorTable
from .diagnostics.diagnostic import DslError as DslError
from .engines.automata.model import Model as Model
from .engines.automata.saved import load_model as load_model
from .engines.induce.concept import Concept as Concept
from .interop.dot.export import save_dot as save_dot
from .interop.examples.reading import load_unlabelled as load_unlabelled
from .interop.gymnasium.box import GymBox as GymBox
from .interop.programs.process import ProcessBox as ProcessBox
from .interop.suites import save_suite as save_suite
from .reports.pictures import draw as draw

# The packaging puts these two folders inside the package, where a type checker cannot see them.
grammar: typing.Any
stdlib: typing.Any
