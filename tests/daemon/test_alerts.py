from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

from daemon.compose.alerts import new_budget, within_budget
from tests.support.lab import ids_in, ids_of

FOLLOW = {"authors": ["Famous Placeholder"]}
FAMOUS = ("Famous Placeholder",)


def started(lab, per_week=2, quiet=None, **keys):
    lab.profile(alerts={"per_week": per_week} | ({"quiet": quiet} if quiet else {}), **keys)
    lab.announce(10, "robot")
    lab.run()


def alerts(mails):
    return [mail for mail in mails if "not to miss" in mail.subject]


def test_an_exceptional_paper_goes_at_once_and_is_not_new_in_the_digest(lab):
    started(lab)
    best = lab.announce(1)
    lab.announce(5, "protein")
    (alert,) = alerts(lab.run(hours=1))
    assert ids_in(alert.text) == ids_of(best)
    daily = lab.papers(3)
    lab.arxiv.add(daily)
    assert ids_in("".join(mail.text for mail in lab.run(days=1))) == ids_of(daily)


def test_a_followed_author_goes_at_once_but_not_in_quiet_hours(lab):
    started(lab, quiet="22:00-07:00", follow=FOLLOW)
    theirs = lab.announce(1, "protein", authors=FAMOUS)
    assert lab.run(hours=14) + lab.run(hours=7) == []
    (alert,) = lab.run(hours=1)
    assert ids_in(alert.text) == ids_of(theirs)


def test_alerts_are_off_unless_asked_for(lab):
    started(lab, per_week=0, follow=FOLLOW)
    lab.announce(1, authors=FAMOUS)
    assert lab.run(hours=1) == []


def test_neither_a_first_import_nor_a_catch_up_causes_a_storm(lab):
    lab.profile(alerts=2, follow=FOLLOW)
    lab.announce(20, authors=FAMOUS)
    assert alerts(lab.run()) == []
    for day in range(11, 21):
        lab.announce(5, authors=FAMOUS, date=date(2026, 6, day))
    today = lab.announce(20, date=date(2026, 6, 25))
    (alert,) = alerts(lab.run(days=15))
    assert len(ids_in(alert.text)) == 1
    assert ids_in(alert.text) < ids_of(today)


def test_each_channel_gets_only_the_kinds_that_it_asks_for(lab):
    mail, chat = {"url": lab.mail.url, "send": "digests"}, {"url": lab.chat.slack_url}
    started(lab, channels={"mail": mail, "chat": chat | {"send": "alerts"}})
    best = lab.announce(1)
    assert lab.run(hours=1) == []
    assert [ids_in(text) for text in lab.chat.texts] == [ids_of(best)]


@pytest.mark.parametrize("per_week", [0.5, 2, 7])
@pytest.mark.parametrize("drift", [-0.01, 0, 0.01])
def test_the_budget_holds_while_scores_drift_and_goes_to_the_best_papers(per_week, drift):
    chance, now = np.random.default_rng(1), datetime(2026, 1, 1, tzinfo=UTC)
    account, sent = new_budget(now), []
    for day in range(364):
        now += timedelta(days=1)
        merit = chance.normal(size=chance.integers(200) if day % 7 < 5 else 0)
        scores, urgent = merit + drift * day, np.ones(len(merit), bool)
        chosen, account = within_budget(account, per_week, scores, urgent, now)
        sent += merit[chosen].tolist()
    assert len(sent) == pytest.approx(52 * per_week, rel=0.15)
    assert np.median(sent) > 2
