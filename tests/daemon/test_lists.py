import mailbox
import threading
import time

import pytest

from tests.stand_ins.proceedings import ProceedingsStandIn
from tests.support.http import Server
from tests.support.lab import ids_in, ids_of
from tests.support.scholar import alert
from tests.support.shelf import write_papers

WATCHING = [{"arxiv": ["cs.LG"]}, {"file": "../lists"}]


def watching(lab):
    (lab.folder / "lists").mkdir()
    lab.profile(sources=WATCHING, digest={"papers": 3})
    lab.run()


def test_a_dropped_list_gives_one_labelled_best_of_and_never_crowds_out_the_daily_papers(lab):
    watching(lab)
    good = lab.papers(10)
    path = lab.drop("lists/icml.jsonl", good + lab.papers(30, "robot"))
    (mail,) = lab.run(minutes=1)
    assert mail.subject == "Best of icml.jsonl: 3 papers"
    assert ids_in(mail.text) < ids_of(good)
    path.rename(path.with_name("icml-2026.jsonl"))
    lab.restart()
    assert lab.run(send_now=True, minutes=1) == []
    daily, (mail,) = lab.next_day(1)
    assert ids_in(mail.text) == ids_of(daily)


def test_a_list_with_nothing_good_gives_no_message(lab):
    watching(lab)
    lab.drop("lists/icml.jsonl", lab.papers(30, "robot"))
    assert lab.run(minutes=1) == []
    assert "no best-of message" in lab.report.lines[-1]
    daily, (mail,) = lab.next_day(1)
    assert ids_in(mail.text) == ids_of(daily)


def test_a_half_written_list_does_not_use_up_its_best_of(lab):
    watching(lab)
    good = lab.papers(2)
    path = lab.drop("lists/icml.jsonl", lab.papers(30, "robot") + good)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 2 + 7])
    lab.settle(path)
    assert lab.run(minutes=1) + lab.run(send_now=True, days=1) == []
    assert "icml.jsonl looks half-written" in lab.health().problems[0]
    path.write_bytes(whole)
    lab.settle(path)
    (mail,) = lab.run(minutes=1)
    assert (mail.subject, ids_in(mail.text)) == ("Best of icml.jsonl: 2 papers", ids_of(good))


def test_a_list_that_grows_by_whole_entries_is_left_until_it_stops(lab):
    watching(lab)
    path, papers, done = lab.drop("lists/icml.jsonl", []), lab.papers(2), threading.Event()

    def grow():
        while not done.is_set():
            write_papers(path, papers[:1])
            time.sleep(0.01)

    write_papers(path, papers[:1])
    (writer := threading.Thread(target=grow)).start()
    mails = lab.run(minutes=1)
    done.set()
    writer.join()
    assert mails == []
    lab.drop("lists/icml.jsonl", papers)
    (mail,) = lab.run(minutes=1)
    assert ids_in(mail.text) == ids_of(papers)


def test_a_plain_file_gives_a_digest_and_what_is_appended_arrives_as_new(lab):
    first, more = lab.papers(2), lab.papers(2)
    rest = lab.papers(20, "robot")
    lab.drop("papers.jsonl", first + rest)
    lab.profile(sources=[{"file": "../papers.jsonl"}], digest={"at": "18:00"})
    assert lab.run() == []
    (mail,) = lab.run(send_now=True)
    assert ids_in(mail.text) == ids_of(first)
    lab.drop("papers.jsonl", first + rest + more)
    (mail,) = lab.run(days=1, hours=9)
    assert ids_in(mail.text) == ids_of(more)


def test_a_large_plain_file_is_a_list_too_and_repeats_no_paper_of_the_digest(lab):
    both = lab.announce(1)
    listed = both + lab.papers(120, "robot")
    lab.drop("icml.jsonl", listed)
    daily = lab.announce(2)
    lab.profile(sources=[{"arxiv": ["cs.LG"]}, {"file": "../icml.jsonl"}])
    best_of, digest = lab.run()
    assert (ids_in(best_of.text), ids_in(digest.text)) == (ids_of(both), ids_of(daily))
    more = lab.papers(1)
    lab.drop("icml.jsonl", listed + more)
    (mail,) = lab.run(days=1)
    assert (mail.subject[:11], ids_in(mail.text)) == ("1 new paper", ids_of(more))


def test_a_list_of_identifiers_waits_for_their_abstracts(lab):
    watching(lab)
    good = lab.announce(2, categories=("cs.CV",))
    path = lab.folder / "lists" / "ids.txt"
    path.write_text("\n".join(one.url for one in good))
    lab.settle(path)
    lab.arxiv.fail("outage")
    assert lab.run(minutes=1) == []
    lab.arxiv.heal()
    (mail,) = lab.run(minutes=31)
    assert ids_in(mail.text) == ids_of(good)


def test_proceedings_get_one_best_of_when_they_appear(lab):
    with Server() as server:
        site = ProceedingsStandIn(server)
        site.pmlr(235, "Proceedings of ICML 2024", lab.papers(1))
        lab.restart(**site.settings)
        lab.profile(sources=[{"proceedings": "icml2025"}])
        assert lab.run() == []
        assert lab.health().healthy
        site.pmlr(267, "Proceedings of ICML 2025", lab.papers(12) + lab.papers(5, "robot"))
        (mail,) = lab.run(hours=7)
        assert mail.subject == "Best of ICML 2025: 10 papers"
        lab.profile("late", sources=[{"proceedings": "icml2025"}])
        mails = [mail for days in (20, 1, 40) for mail in lab.run(days=days)]
    assert [m.recipients for m in mails if "Conformal" in m.text] == [["late@example.org"]]


@pytest.mark.parametrize("kind", [mailbox.mbox, mailbox.Maildir, None])
def test_scholars_alerts_are_completed_and_join_the_digest(lab, kind):
    def arrive(*papers):
        mail = alert(*((one.title, one.url.replace("abs", "pdf")) for one in papers))
        if kind:
            box = kind(folder)
            box.add(mail), box.close()
        else:
            folder.mkdir(exist_ok=True)
            (folder / f"{papers[-1].id[6:]}.eml").write_bytes(mail)
        for path in (folder, *folder.rglob("*")):
            lab.settle(path)

    folder = lab.folder / "alerts"
    lab.profile(sources=[{"file": folder}])
    first, second, off_topic = *lab.announce(2), *lab.announce(1, "protein")
    arrive(first, off_topic)
    (mail,) = lab.run()
    assert (ids_in(mail.text), "1 new paper" in mail.subject) == (ids_of([first]), True)
    assert "We give coverage" not in mail.text
    arrive(first, second)
    assert [ids_in(mail.text) for mail in lab.run(days=1)] == [ids_of([second])]
