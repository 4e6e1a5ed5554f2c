import mailbox

import pytest

from recommender import formats
from recommender.errors import FormatError
from tests.support.scholar import alert

FIRST = ("Sets & <intervals>", "https://arxiv.org/pdf/2606.00001")
SECOND = ("On cells", "https://www.nature.com/articles/s41586-021-03819-2")
OTHER = b"From: someone@example.org\nSubject: Lunch\n\nFrom noon on.\n"


def test_a_mail_gives_its_papers_and_nothing_of_its_reader():
    first, cited = formats.read(alert(FIRST, ("An old book", "")), "alert.eml").papers
    assert (first.title, first.id, first.year) == (FIRST[0], "arxiv:2606.00001", 2026)
    assert (first.authors, first.has_abstract) == (("A Müller", "B Other"), False)
    assert (cited.title, cited.url) == ("An old book", "")
    assert "scisig" not in repr(first)


@pytest.mark.parametrize("kind", [mailbox.mbox, mailbox.Maildir])
def test_a_mailbox_is_merged_and_other_mail_is_passed_over(tmp_path, kind):
    box = kind(tmp_path / "box")
    box.add(OTHER), box.flush()
    with pytest.raises(FormatError, match="no alert from Google Scholar"):
        formats.read_file(tmp_path / "box")
    box.add(alert(FIRST)), box.add(alert(FIRST, SECOND)), box.close()
    found = {paper.id for paper in formats.read_file(tmp_path / "box").papers}
    assert found == {"arxiv:2606.00001", "doi:10.1038/s41586-021-03819-2"}
