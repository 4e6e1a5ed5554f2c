import contextlib
import datetime as dt
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.errors import ProfileError
from recommender.profile import (
    Profile,
    document,
    expand_paths,
    load_profile,
    parse_profile,
    profile_files,
)
from recommender.profile.sources import ArxivSource

CLEAN = """\
about: "Größe: uncertainty"
liked:
  - 2404.10010
  - file: library.bib
    include: {tags: [a, b], years: 2018-2022}
  - zotero: {user: 1, key: "${KEY}"}
interests:
  RL: {about: agents}
follow:
  authors: ["Pearl, Judea"]
sources:
  - arxiv: [cs.LG]
  - journal: 1476-4687
digest:
  at: "08:30"
  days: mon-fri
  timezone: Europe/Berlin
alerts: {per_week: 2, quiet: "22:00-07:00"}
channels:
  lab: {url: "${SLACK_URL}", send: [alerts]}
"""
SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "tabs": CLEAN.replace("  ", "\t").encode(),
    "tabs after colons and dashes": CLEAN.replace("]\n", "]\t\n").replace("- ", "-\t").encode(),
    "tabs for four spaces": CLEAN.replace("    ", "\t").encode(),
    "one tab among spaces": CLEAN.replace("  - journal", "\t- journal").encode(),
    "copied from Markdown": f"```yaml\n{CLEAN}```\n".encode(),
    "curly quotes": re.sub('"(.*?)"', r"“\1”", CLEAN).encode(),
    "German quotes": re.sub('"(.*?)"', r"„\1“", CLEAN).encode(),
    "non-breaking spaces": CLEAN.replace(" ", "\xa0").encode(),
    "zero-width spaces": CLEAN.replace("\n", "\u200b\n").encode(),
    "dashes of a word processor": CLEAN.replace("- ", "– ").encode(),
    "document markers": f"---\n{CLEAN}---\n".encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_profile_as_editors_save_it_reads_like_a_clean_one(load, way):
    assert load(SAVED[way]) == load(CLEAN)


def test_yaml_without_its_c_library_reads_the_same(load, problems, monkeypatch):
    expected = load(CLEAN)
    monkeypatch.setattr(document, "_PARSER", yaml.BaseLoader)
    assert load(CLEAN) == expected
    assert 'write "${NAME}"' in problems("channels: {a: ${A}}")[0]


@pytest.mark.parametrize(
    "written", ["the “best”, “it’s said”, of all", "'a, “b”, c'", "|\n  a: “b”\n  - “c”"]
)
def test_curly_quotes_within_text_are_kept(load, written):
    about = load(f"about: {written}").about
    assert re.findall("[“”’]", about) == re.findall("[“”’]", written)


def test_aliases_and_merges_work(load):
    profile = load("""
        liked:
          - &first {file: a.bib, include: ml}
          - {<<: *first, file: b.bib}
        disliked: *first
        """)
    assert profile.disliked == profile.liked[:1]
    assert (profile.liked[1].file.name, profile.liked[1].include.tags) == ("b.bib", ("ml",))


def aliases(first, width, depth):
    lines = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * width)}]" for n in range(depth)]
    return "\n".join([f"a0: &a0 {first}", *lines])


TOO_MUCH = {
    "brackets": (lambda: "about: " + "[" * 100_000, "nested"),
    "many values": (lambda: aliases("x", 9, 12), "values"),
    "much text": (lambda: aliases("x" * 100_000, 9, 4), "16 MB"),
    "deep aliases": (lambda: aliases("x", 1, 2000), "nested"),
    "a loop": (lambda: "liked: &a [*a]", "alias"),
    "a large file": (lambda: b"#" * (document.MOST_BYTES + 1), "16 MB"),
    "a picture": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
}


@pytest.mark.parametrize("what", TOO_MUCH)
def test_what_is_past_the_limits_is_refused(problems, what):
    content, reason = TOO_MUCH[what]
    (problem,) = problems(content())
    assert reason in problem


def test_five_thousand_likes_are_within_the_limits(load):
    like = "  - {{title: Paper {0}, abstract: {1}, authors: [A One, B Two], id: 2404.1{0:04}}}\n"
    text = "liked:\n" + "".join(like.format(n, "Some words. " * 100) for n in range(5000))
    assert load(text).liked[-1].id == "arxiv:2404.14999"


def test_a_missing_profile_and_a_folder_are_named(tmp_path):
    with pytest.raises(ProfileError, match=r"gone\.yaml: .*recommend init"):
        load_profile(tmp_path / "gone.yaml")
    with pytest.raises(ProfileError, match="give a YAML file"):
        load_profile(tmp_path)
    with pytest.raises(ProfileError, match=r"gone: .*folder of profiles"):
        profile_files(tmp_path / "gone")


def test_a_linked_profile_is_the_file_it_points_to(load, tmp_path):
    link = tmp_path / "served" / "me.yaml"
    link.parent.mkdir()
    link.symlink_to(tmp_path / "me.yaml")
    assert load("liked: library.bib") == load_profile(link)


@pytest.fixture
def defaults(tmp_path):
    file = tmp_path / "_defaults.yaml"
    file.write_text(
        "sources: {arxiv: cs}\nmute: {keywords: a}\n"
        "digest: {at: 7, papers: 5}\nalerts: {per_week: 2, quiet: 22-7}\n"
    )
    return file


def test_defaults_supply_what_a_profile_leaves_out(load, defaults):
    profile = load("digest: {papers: 3}\nalerts: 1\nmute: {authors: B}")
    assert profile.sources == (ArxivSource(arxiv=("cs",)),)
    assert (profile.digest.at, profile.digest.papers) == (dt.time(7), 3)
    assert (profile.alerts.per_week, profile.alerts.quiet) == (1, (dt.time(22), dt.time(7)))
    assert profile.mute.keywords == ()


def test_a_profile_can_turn_a_default_off(load, defaults):
    profile = load("sources:\nalerts: {per_week: 0, quiet: off}")
    assert (profile.sources, profile.alerts.per_week, profile.alerts.quiet) == ((), 0, None)


def test_problems_in_the_defaults_name_that_file(problems, defaults):
    defaults.write_text("email: a@example.org\ndigest:\n  days: never\nname: all")
    places = [problem.split(": ")[0] for problem in problems("digest: {at: late}")]
    assert places == ["me.yaml:1", "_defaults.yaml:1", "_defaults.yaml:3", "_defaults.yaml:4"]


def create(folder, names):
    for name in names.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_folder_of_profiles_is_its_yaml_files(tmp_path):
    create(tmp_path, "b.yml a.yaml _defaults.yaml .a.yaml .#a.yaml #a.yaml# a.yaml~ c.bib d/e.yaml")
    assert profile_files(tmp_path) == [tmp_path / "a.yaml", tmp_path / "b.yml"]
    assert profile_files(tmp_path / "d/e.yaml") == [tmp_path / "d/e.yaml"]


@pytest.mark.parametrize(
    ("path", "files"),
    [
        (".", "a.bib b.ris c[1].txt"),
        ("*.bib", "a.bib"),
        ("**/*.bib", "a.bib sub/d.bib"),
        ("**.bib", "a.bib sub/d.bib"),
        ("c[1].txt", "c[1].txt"),
        ("*.csv", ""),
        ("missing.bib", "missing.bib"),
    ],
)
def test_a_path_stands_for_its_files_without_leftovers(tmp_path, path, files):
    folder = tmp_path / ".papers [old]"
    create(folder, "b.ris a.bib c[1].txt sub/d.bib .git/e.bib .f.bib ~$g.xlsx h.bib.part a.bib~")
    assert expand_paths(folder / path) == [folder / name for name in files.split()]


def loads_or_is_refused(text):
    with contextlib.suppress(ProfileError):
        profile = parse_profile(text, "me.yaml")
        assert Profile.model_validate(profile.model_dump(mode="json")) == profile


SLIPS = st.text("-:,#&*!|>?%@`~$'\"“”[]{}\\ \t\n\x00\x85<01a", max_size=3) | st.text(max_size=3)


@settings(max_examples=500)
@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 12), SLIPS), max_size=4))
def test_no_slip_of_the_hand_raises_anything_but_a_profile_error(edits):
    text = CLEAN
    for start, length, typed in edits:
        text = text[:start] + typed + text[start + length :]
    loads_or_is_refused(text)


WORDS = st.sampled_from(
    [*re.findall(r"[\w.${}/-]+", CLEAN), "id", "title", "doi", "feed", "pubmed", "mute", "~x", ""]
)
TREES = st.recursive(
    WORDS | st.text(max_size=6) | st.none() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=500)
@given(st.sampled_from(sorted(Profile.model_fields)), TREES)
def test_no_shape_of_value_raises_anything_but_a_profile_error(key, value):
    loads_or_is_refused(yaml.safe_dump({key: value}))
