import csv
import io
import os
import subprocess
import sys

import pytest
import typer

from recommender.cli import app
from recommender.formats import read_file
from tests.support.http import Server
from tests.support.shelf import inline, paper, papers, write_papers, write_profile

JSON = ("--format", "json")


@pytest.fixture(autouse=True)
def me(tmp_path):
    write_papers(tmp_path / "pool.jsonl", papers())
    return write_profile(
        tmp_path / "config/profiles/me.yaml",
        liked=inline(paper("conformal", 30), paper("conformal", 31)),
        sources=[{"file": tmp_path / "pool.jsonl"}],
    )


def test_the_json_list_has_the_promised_keys(cli, me):
    document = cli("--profile", me, "--top", 3, *JSON).json
    assert (len(document["papers"]), document["warnings"]) == (3, [])
    for record in document["papers"]:
        assert {"id", "title", "abstract", "authors", "url", "score", "reasons"} <= set(record)
        assert record["url"] == f"https://arxiv.org/abs/{record['id'].removeprefix('arxiv:')}"


@pytest.mark.parametrize("suffix", ["txt", "json", "md", "html", "bib", "csv"])
def test_an_output_file_holds_the_papers_and_nothing_is_printed(cli, tmp_path, suffix):
    best = cli(*JSON).json["papers"][0]
    assert cli("--output", f"list.{suffix}").out == ""
    assert best["title"] in (tmp_path / f"list.{suffix}").read_text()
    if suffix in ("json", "bib", "csv"):
        assert read_file(tmp_path / f"list.{suffix}").papers[0].abstract == best["abstract"]


def test_standard_input_and_several_files_are_ranked_together(cli, tmp_path):
    write_papers(tmp_path / "more.jsonl", [paper("robot", 40)])
    pasted = paper("conformal", 40).abstract
    listed = cli("--from", "more.jsonl", "--from", "-", *JSON, stdin=pasted).json["papers"]
    assert [record["abstract"] for record in listed] == [pasted, paper("robot", 40).abstract]


def test_votes_by_row_take_effect_at_the_next_ranking(cli):
    first = cli("--top", 24, *JSON).ids
    assert first[1] in cli("dislike", 2).out
    assert cli("like", paper("robot", 1).id).status == 0
    second = cli("--top", 24, *JSON).ids
    assert set(first) - set(second) == {first[1], paper("robot", 1).id}
    assert {name[:12] for name in second[:13]} == {"arxiv:2606.1", "arxiv:2606.3"}
    assert cli("list", "disliked", *JSON).ids == [first[1]]
    cli("forget", 1, paper("robot", 1).id)
    assert cli("--top", 24, *JSON).ids == first


def test_the_reading_list(cli):
    first = cli(*JSON).ids
    cli("save", 1, 2)
    cli("done", first[0])
    assert (cli("list", *JSON).ids, cli("list", "done", *JSON).ids) == ([first[1]], [first[0]])


def test_history_moves_to_another_machine(cli, tmp_path, monkeypatch):
    first = cli(*JSON).ids
    cli("save", 1)
    cli("dislike", 2)
    cli("export", "--output", "history.json")
    monkeypatch.setenv("RECOMMEND_DATA_DIR", str(tmp_path / "another"))
    assert (
        cli("import", "history.json").out == "Merged 1 votes, 1 saved papers and 0 sent papers.\n"
    )
    assert (cli("list", *JSON).ids, cli("list", "disliked", *JSON).ids) == ([first[0]], [first[1]])


def test_text_from_a_paper_stays_text_in_a_terminal_and_a_spreadsheet(cli, tmp_path):
    title = "=HYPERLINK(1) [bold]x[/] \x1b[31mred"
    write_papers(tmp_path / "pool.jsonl", [paper("conformal", 1, title=title)])
    for command in ((), ("why", 1), ("save", 1), ("list",), ("inspect", "pool.jsonl")):
        shown = cli(*command).out
        assert "[bold]x[/]" in shown
        assert "\x1b" not in shown
    rows = list(csv.DictReader(io.StringIO(cli("export", "--format", "csv").out)))
    assert rows[0]["title"].startswith("'=HYPERLINK")


def test_search_similar_and_interests(cli):
    cli()
    assert cli("search", "robdaxc", *JSON).ids == [paper("robot", 3).id]
    assert cli("search", "100%_';--", *JSON).ids == []
    alike = cli("similar", paper("protein", 2).id, "--top", 7, *JSON).ids
    assert set(alike) == {paper("protein", n).id for n in range(8) if n != 2}
    said = cli("similar", paper("protein", 2).id).out
    assert "In common" in said and "you liked" not in said
    assert sum(len(one["likes"]) for one in cli("interests", *JSON).json["interests"]) == 2


def test_inspect_accounts_for_every_entry(cli, tmp_path):
    (tmp_path / "some.jsonl").write_text(
        '{"title": "Whole"}\n{"title": \n{"title": "Also whole"}\n'
    )
    document = cli("inspect", "some.jsonl", *JSON).json
    assert [record["title"] for record in document["papers"]] == ["Whole", "Also whole"]
    assert [entry["line"] for entry in document["skipped"]] == [2]
    assert "some.jsonl:2: skipped" in cli("inspect", "some.jsonl").out


def test_options_may_stand_before_the_command_and_a_profile_may_go_by_name(cli, tmp_path):
    write_profile(
        tmp_path / "config/profiles/x.yaml", name="other", liked=inline(paper("robot", 1))
    )
    assert len(cli("--profile", "other", *JSON, "list", "liked").ids) == 1
    cli("list", "--profile", write_profile(tmp_path / "lab/third.yaml", about="robots"))
    assert cli("list", "--profile", "third", *JSON).ids == []


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "does not exist"), (b"", "empty"), (b"%PDF-1.7\n\0\1", "pdf")]
)
def test_a_bad_file_gives_one_clear_message(cli, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "list.txt").write_bytes(content)
    outcome = cli("--from", "list.txt")
    [message] = outcome.err.splitlines()
    assert (outcome.status, outcome.out) == (1, "")
    assert "list.txt" in message
    assert cause in message.lower()


def test_a_bad_feed_gives_one_clear_message(cli):
    with Server() as server:
        server.on("/", "<!doctype html><html><body><h1>Service unavailable</h1></body></html>")
        for url in (f"{server.url}/feed", "http://127.0.0.1:9/feed?token=sesame"):
            outcome = cli("--from", url)
            [message] = outcome.err.splitlines()
            assert outcome.status == 1
            assert "127.0.0.1" in message
            assert "sesame" not in message


def test_a_read_only_data_folder_gives_one_clear_message(tmp_path):
    (tmp_path / "data").mkdir(mode=0o500)
    # Root writes anywhere until it gives that right up.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [*as_user, sys.executable, "-m", "recommender.cli"], capture_output=True, text=True
    )
    [message] = done.stderr.splitlines()
    assert done.returncode == 1
    assert str(tmp_path / "data") in message
    assert "RECOMMEND_DATA_DIR" in message


def test_wrong_usage_and_a_wrong_profile_exit_with_2(cli, me):
    assert [cli(*wrong).status for wrong in (("--top", 0), ("--since", "soon"), ("-p", "x"))] == [
        2
    ] * 3
    me.write_text("about: robots\nsorces: []\ndigest: {papers: many}\n")
    outcome = cli()
    assert outcome.status == 2
    assert all(part in outcome.err for part in ("me.yaml:2", "sources", "me.yaml:3"))


@pytest.mark.parametrize("command", typer.main.get_command(app).commands)
def test_every_help_has_an_example(cli, command):
    assert f"  recommend {command}" in cli(command, "--help").out.partition("Example")[2]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"sqlalchemy", "pydantic", "numpy"}),
        (["like", "1"], {"numpy", "alembic", "requests"}),
        (["list"], {"numpy", "alembic", "requests"}),
        ([], {"sklearn", "alembic", "torch"}),
    ],
)
def test_commands_import_only_what_they_need(cli, arguments, unwanted):
    cli()
    command = [sys.executable, "-X", "importtime", "-m", "recommender.cli", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & unwanted


@pytest.mark.parametrize("command", [(), ("export",), ("list",), ("inspect", "pool.jsonl")])
def test_the_output_never_replaces_what_is_read(cli, tmp_path, me, command):
    for file in [tmp_path / "pool.jsonl", *([] if "inspect" in command else [me])]:
        before = file.read_bytes()
        assert cli(*command, "--output", file).status == 2
        assert file.read_bytes() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ("--from", ""),
        ("--profile", "~nobody9/me.yaml"),
        ("--output", "~nobody9/list.json"),
        ("--output", "x" * 300),
        ("--profile", "x" * 300),
        ("--output", "list.json", "interests"),
        ("--format", "csv", "why", "1"),
        ("like", "0000000019"),
    ],
)
def test_odd_arguments_are_refused_without_a_traceback(cli, arguments):
    cli()
    assert cli(*arguments).status in (1, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_need_not_be_utf8(cli, tmp_path):
    file = write_papers(tmp_path / os.fsdecode(b"caf\xe9.jsonl"), papers())
    assert len(cli("--from", file, *JSON).ids) == 10


def test_an_export_keeps_a_librarys_types_and_dates_and_its_accents_in_excel(cli, me, tmp_path):
    (library := tmp_path / "library.bib").write_text(
        "@inproceedings{a, title = {Snails of Zürich}, booktitle = {Garden Days},\n"
        "  abstract = {We count them.}, date = {2024-03-05}}\n"
        "@phdthesis{b, title = {Slugs at night}, school = {A School}, abstract = {They eat.}}\n",
        encoding="utf-8",
    )
    write_profile(me, liked=[{"file": library}])
    for command in (("export",), ("list", "liked")):
        bibtex = cli(*command, "--format", "bibtex").out
        assert "@inproceedings{2024snails," in bibtex
        assert "booktitle = {Garden Days}" in bibtex
        assert "@phdthesis{slugs," in bibtex
        cli(*command, "--output", "liked.csv")
        written = (tmp_path / "liked.csv").read_text(encoding="utf-8")
        assert written.startswith("\ufeffid,")
        assert ",Snails of Zürich,,2024,2024-03-05," in written


def test_inspect_lists_the_files_of_a_folder_that_it_skips(cli, tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (folder / "one.bib").write_text("@misc{a, title={On whiskers}}")
    (folder / "half.pdf").write_text("%PDF-1.5")
    found = cli("inspect", folder, "--format", "json").json
    assert [paper["title"] for paper in found["papers"]] == ["On whiskers"]
    assert "half.pdf is a damaged" in found["skipped"][0]["reason"]
