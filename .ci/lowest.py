"""Prints pip constraints: what users install at its lowest declared version, the rest as locked."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
lines = Path("requirements.lock").read_text().splitlines()
locked = [line for line in lines if not line.startswith("#")]
declared = project["dependencies"] + project["optional-dependencies"]["dask"]
pins = {
    canonicalize_name(each.name): str(each.specifier).replace(">=", "==")
    for each in map(Requirement, locked + declared)
}
pins["distributed"] = pins["dask"]  # they are released in step
print(*(name + pin for name, pin in pins.items()), sep="\n")
