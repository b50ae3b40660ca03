import typing

from .core.environment import Environment as Environment
from .core.errors import InputError as InputError
from .core.errors import RunError as RunError
from .core.examples import Examples as Examples
from .core.operators import OperatorTable as OperatorTable
from .diagnostics.diagnostic import DslError as DslError
from .engines.automata.compare import compare as compare
from .engines.automata.model import Model as Model
from .engines.automata.saved import load_model as load_model
from .engines.induce.concept import Concept as Concept
from .experiments.agents import examine as examine
from .experiments.agents import train as train
from .experiments.concepts import induce as induce
from .experiments.concepts import load_concept as load_concept
from .experiments.models import learn as learn
from .experiments.needs import needed as needed
from .experiments.plans import plan as plan
from .experiments.program import Program as Program
from .experiments.program import load as load
from .experiments.proofs import analyse as analyse
from .experiments.proofs import verify as verify
from .experiments.samples import sample as sample
from .experiments.world import World as World
from .interop.dot import load_dot as load_dot
from .interop.dot_export import save_dot as save_dot
from .interop.examples import load_examples as load_examples
from .interop.examples import load_unlabelled as load_unlabelled
from .interop.gym_box import GymBox as GymBox
from .interop.process import ProcessBox as ProcessBox
from .reports.pictures import draw as draw

# The packaging puts these two folders inside the package, where a type checker cannot see them.
grammar: typing.Any
stdlib: typing.Any
