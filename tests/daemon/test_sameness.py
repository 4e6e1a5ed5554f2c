"""No paper is hidden as another, and none comes twice as two."""

from dataclasses import replace

import pytest

from tests.support.lab import LIKES
from tests.support.scholar import alert

LONG = "Conformal prediction intervals with coverage for dependent and drifting observations"


@pytest.mark.parametrize("doi", ["10.1007/978-3-031-06649-8", "10.1000/handbook"])
def test_a_liked_chapter_does_not_hide_the_others_of_its_book(lab, doi):
    liked, *others = (
        replace(one, title=title, identifiers=(f"doi:{doi}",), url="")
        for one, title in zip(
            lab.papers(3),
            ("Conformal regression", "Calibration of quantiles", "Testing exchangeability"),
            strict=True,
        )
    )
    lab.drop("liked.jsonl", [liked]), lab.drop("book.jsonl", [liked, *others])
    lab.profile(liked=[*LIKES, {"file": "../liked.jsonl"}], sources=[{"file": "../book.jsonl"}])
    text = "".join(mail.text for mail in lab.run())
    assert [one.title in text for one in others] == [True, True]
    assert liked.abstract[:40] not in text


@pytest.mark.parametrize("alert_first", [False, True])
def test_an_alert_with_a_cut_title_is_the_paper_that_was_sent(lab, alert_first):
    mailbox = lab.folder / "alerts.mbox"
    other = ("Conformal coverage of quantile intervals", "https://a.example/other")

    def alerts(*entries):
        mailbox.write_bytes(b"From - Thu Jan  1 00:00:00 1970\n" + alert(other, *entries))
        lab.settle(mailbox)

    steps = [
        lambda: lab.announce(1, title=LONG, authors=("Anna Müller",)),
        lambda: alerts((LONG[:-17] + "…", "https://a.example/cut")),
    ]
    alerts()
    lab.profile(sources=[{"arxiv": ["cs.LG"]}, {"file": "../alerts.mbox"}])
    lab.run()
    days = []
    for step in reversed(steps) if alert_first else steps:
        lab.clock.advance(days=1)
        step()
        days.append(any(LONG[:40] in mail.text for mail in lab.run()))
    assert days == [True, False]
