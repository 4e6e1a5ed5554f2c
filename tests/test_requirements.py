"""`make constraints` mends what fails here."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def by_name(lines):
    requirements = [Requirement(line) for line in lines if not line.startswith("#")]
    return {canonicalize_name(one.name): one.specifier for one in requirements}


def pins(file):
    return by_name((ROOT / file).read_text().splitlines())


def test_the_light_set_has_every_dependency_that_needs_no_pytorch():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    light = pins("requirements-light.txt")
    lacking = by_name(project["dependencies"]).keys() - light.keys()
    assert lacking == {"sentence-transformers", "transformers"}
    assert "torch" not in light


def test_the_light_set_has_the_versions_that_are_tested():
    light, tested = pins("requirements-light.txt"), pins("constraints.txt")
    assert light == {name: tested.get(name, pin) for name, pin in light.items()}
