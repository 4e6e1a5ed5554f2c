import pytest

from tests.support.crash import crash


@pytest.mark.sqlite
def test_sigkill_loses_nothing_and_repeats_only_what_was_not_yet_marked():
    tally = crash(kills=4, seed=1)
    assert tally.faults == []
    assert tally.kills.total() == 4
    assert tally.repeats == tally.kills["between sending and marking"]
