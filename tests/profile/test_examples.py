"""The example profiles, the ones in the manual, the schema for editors and the sample."""

import json
import re
import textwrap
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from recommender import identifiers, read_file, sample
from recommender.profile import Profile, load_profile
from recommender.profile.editors import json_schema
from recommender.profile.likes import InlinePaper
from recommender.profile.sources import FileSource

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/profile.schema.json").read_text(encoding="utf-8"))
FILES = [*sorted((ROOT / "profiles").rglob("*.yaml")), sample.PROFILE]
BLOCKS = {
    f"{page.relative_to(ROOT)} {number}": textwrap.dedent(block)
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    for number, block in enumerate(
        re.findall(r"```ya?ml\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL), 1
    )
}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_an_example_loads_and_satisfies_an_editor(file):
    profile = load_profile(file)
    assert profile.sources
    assert all(each.file.exists() for each in profile.sources if isinstance(each, FileSource))
    Draft7Validator(SCHEMA).validate(yaml.safe_load(file.read_text(encoding="utf-8")))


@pytest.mark.parametrize("place", BLOCKS)
def test_a_profile_in_the_manual_loads_and_satisfies_an_editor(load, place):
    profile = load(BLOCKS[place])
    assert profile != Profile(name="me", path=profile.path)
    Draft7Validator(SCHEMA).validate(yaml.safe_load(BLOCKS[place]))


def test_the_schema_for_editors_is_current():
    Draft7Validator.check_schema(SCHEMA)
    assert json_schema() == SCHEMA, (
        "python -m recommender.profile.editors > docs/profile.schema.json"
    )


@pytest.mark.parametrize(
    "text",
    [
        "likes: []",
        "path: x",
        "liked: [{fiel: a.bib}]",
        "liked: [{file: a.bib, include: {tgas: x}}]",
        "sources: [cs.LG]",
        "sources: [{cross_lists: true}]",
        "digest: {time: 8}",
        "channels: {a: {send: alerts}}",
        "paused: maybe",
    ],
)
def test_an_editor_flags_what_the_loader_refuses(problems, text):
    assert problems(text)
    assert not Draft7Validator(SCHEMA).is_valid(yaml.safe_load(text))


def test_the_sample_is_sixty_papers_whose_texts_are_labelled_as_summaries():
    papers = [json.loads(line) for line in sample.PAPERS.read_text(encoding="utf-8").splitlines()]
    assert len({paper["id"] for paper in papers}) == len(papers) == 60
    for paper in papers:
        assert identifiers.parse(paper["url"]) == paper["id"]
        assert paper["authors"]
        assert paper["abstract"].endswith(" [Summary].")
    assert not any(paper.has_abstract for paper in read_file(sample.PAPERS).papers)


def test_the_demo_needs_no_network_and_likes_other_papers_than_it_ranks():
    profile = load_profile(sample.PROFILE)
    assert profile.sources == (FileSource(file=sample.PAPERS.resolve()),)
    assert all(isinstance(like, InlinePaper) and like.abstract for like in profile.liked)
    pool = sample.PAPERS.read_text(encoding="utf-8")
    assert not [like.title for like in profile.liked if like.title in pool]
