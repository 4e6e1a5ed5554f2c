import re

import pytest


def test_every_problem_is_reported_at_once_with_its_line_and_a_remedy(problems):
    found = problems("""\
        likes: [a]
        sources:
          - arxiv:
              - cs.LG
              - cs/CL
          - bioRxiv:
              - ecology
              - nueroscience
        digest:
          at: 25:00
          timezone: Berlin
        about: one
        about: two
        path: x
        """)
    assert found == [
        'me.yaml:1: "likes" is not known here; did you mean liked?',
        'me.yaml:5: "cs/CL" is not an arXiv category; did you mean cs.CL?',
        'me.yaml:8: "nueroscience" is not a subject of bioRxiv; did you mean neuroscience?',
        'me.yaml:10: "25:00" is not a time of day; write it like 08:00, 17:30 or 8am',
        'me.yaml:11: "Berlin" is not a time zone; did you mean Europe/Berlin?',
        'me.yaml:13: "about" is already given on line 12; join the two, or remove one',
        'me.yaml:14: "path" is not known here; remove it',
    ]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Sources:", "did you mean sources?"),
        ("timezone: UTC", "indent it under digest"),
        ("digest: {time: 8}", "did you mean at?"),
        ("digest: weekly", "days: mon-fri"),
        ("digest: {at: 8.5}", "not a time of day"),
        ("digest: {at: 13pm}", "not a time of day"),
        ("digest: {days: wendesday}", "did you mean wednesday?"),
        ("digest: {days: []}", "paused: true"),
        ("digest: {days: 1-5}", "write mon-fri"),
        ("digest: {timezone: Europe/Berlim}", "did you mean Europe/Berlin?"),
        ("digest: {timezone: EST}", "did you mean America/New_York?"),
        ("digest: {timezone: UTC+2}", "like Europe/Berlin"),
        ("digest: {papers: 2.5}", 'papers is "2.5"; use a whole number'),
        ("alerts: {per_week: nan}", "use a number from 0"),
        ("alerts: {quiet: 10-7am}", "10pm-7am"),
        ("alerts: {quiet: 7-7}", "starts when it ends"),
        ("sources: [{arxvi: cs.LG}]", "did you mean arxiv?"),
        ("sources: [cs.lg]", "write `arxiv: cs.LG`"),
        ("sources: {arxiv: cs.ML}", "did you mean stat.ML?"),
        ("sources: {arxiv: 2107.07511}", "under `liked:`"),
        ("sources: {arxiv: []}", "name what to follow"),
        ("sources: [{arxiv: cs, pubmed: x}]", "start each with a dash"),
        ("sources: {journal: 1476-4688}", "check digit"),
        ("sources: {journal: Nature}", "not an ISSN"),
        ("sources: {pubmed: (a OR b}", "not closed"),
        ("sources: {feed: example.org/rss}", "start it with https://"),
        ("liked: [{fiel: a.bib}]", "did you mean file?"),
        ("liked: {title: Sets, a review}", "holds a comma in quotes"),
        ("follow: Judea Pearl", "authors:"),
        ("interests: {about: x}", "starts with its name"),
        ("interests: {RL: {abuot: x}}", "did you mean about?"),
        ("name: ../me", "letters, digits"),
        ("name: --help", "letters, digits"),
        ("name: a\u202eb", "letters, digits"),
        ("email: a@example", "you@example.org"),
        ("email: a@example.org, b@example.org", "not one address"),
        ('email: "a@example.org\\nBcc: b@example.org"', "not one address"),
        ("{email: a@example.org, channels: {email: '${A}'}}", "rename that channel"),
        ("channels: {a: $MAIL_URL}", "write ${NAME}"),
        ("channels: {a: a@example.org}", "after `email:`"),
        ("channels: ${MAIL_URL}", "needs a name"),
        ("channels: {a: {url: ${MAIL_URL}}}", 'write "${NAME}"'),
        ("paused: maybe", "true or false"),
        ("about: RL: theory", "put it in quotes"),
        ("about: *important*", "in quotes"),
        ("about: {a: b}", "one piece of text"),
        ('about: "the $\\alpha$ level"', "single quotes"),
        ('about: "the $\\theta$ band"', "single quotes"),
        ('liked: "C:\\Users\\a.bib"', "single quotes"),
        ("about: !%c0%80 x", "in quotes"),
        ("about:words", "space after each colon"),
        ("about: !!python/object/apply:os.getcwd x", "YAML tag"),
    ],
)
def test_a_mistake_gets_one_message_that_says_what_to_write(problems, text, advice):
    (problem,) = problems(text)
    assert re.match(r"me\.yaml:1: .+; .+", problem)
    assert advice in problem


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("name: a\nabout: 'open\nliked:\n  - x\n", 2, "not closed"),
        ("name: a\nliked: [a, b\nsources:\n", 2, "not closed"),
        ("name: a\nabout:words\nliked:\n", 2, "space after the colon"),
        ("liked:\n  - a\n  -b\nname: a\n", 3, "space after the dash"),
        ("liked:\n  -2107.07511\n  -2404.10010\n", 1, "space after the dash"),
        ("digest:\n    at: 8\n  days: mon\n", 3, "indentation"),
        ("follow:\n  keywords:\n    - one\n      - two\n", 4, "part of the line above"),
        ("name: a\n---\nname: b\n", 3, "second document"),
    ],
)
def test_a_slip_in_the_yaml_is_traced_to_its_line(problems, text, line, advice):
    (problem,) = problems(text)
    assert problem.startswith(f"me.yaml:{line}: ")
    assert advice in problem


@pytest.mark.parametrize(
    "text",
    [
        "channels:\n  mail: 'mailto://me:hunter2@example.org",
        "channels:\n  mail: mailto://me:hunter2@example.org: x",
        "channels:\n  mail: me:hunter2@example.org",
        "channels:\n  - mailto://me:hunter2@example.org",
        "channels: {mailto://me:hunter2@example.org}",
        "channels: {'json://hunter2': a, 'json://hunter2': b}",
        "channels: {mail: {url: mailto://me:x,hunter2@example.org}}",
        "channels: {mail: {uri: json://hunter2}}",
        "channels: {mail: {url: 'json://h', send: json://hunter2}}",
        "channels: {mail: {url: [json://hunter2]}}",
        "channels: {mail: !hunter2 x}",
        "channels: {mail: *hunter2}",
        "email: mailto://me:hunter2@example.org",
        "sources: [https://example.org/?token=hunter2]",
        "sources: {feed: example.org/hunter2}",
        "liked: {zotero: hunter2}",
        "liked: {zotero: {user: hunter2}}",
        "liked: {zotero: {user: 1, key:hunter2}}",
        "liked: {zotero: {user: 1, hunter2}}",
        "mailto://me:hunter2@example.org",
    ],
)
def test_no_message_repeats_a_secret(problems, text):
    assert "hunter2" not in "".join(problems(text))


def test_a_printed_profile_shows_no_secret(load):
    profile = load("""
        liked: {zotero: {user: 1, key: hunter2}}
        sources: {feed: "https://example.org/hunter2"}
        channels: {a: "json://hunter2"}
        """)
    assert "hunter2" not in f"{profile} {profile!r}"
