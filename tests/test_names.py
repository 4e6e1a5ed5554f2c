import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.names import same_person, split_authors, surname


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Jane Doe, John Roe, and Ann Poe", ["Jane Doe", "John Roe", "Ann Poe"]),
        ("Jane Doe, John Roe", ["Jane Doe", "John Roe"]),
        ("Doe, Jane and van Roe, John and others", ["Jane Doe", "John van Roe"]),
        ("Doe, J.; Roe, J. A.", ["J. Doe", "J. A. Roe"]),
        ("Doe, J., Roe, J.-A., & Poe, A.", ["J. Doe", "J.-A. Roe", "A. Poe"]),
        ("Doe J, Roe JA, et al.", ["J Doe", "JA Roe"]),
        ("Doe J, Roe JA.", ["J Doe", "JA Roe"]),
        ("Doe, Jr., John; Example Study Group", ["John Doe Jr.", "Example Study Group"]),
        ("Doe Roe, Jane", ["Jane Doe Roe"]),
        ("张三，李四、王五", ["张三", "李四", "王五"]),
        (" ", []),
    ],
)
def test_a_list_of_authors_is_split_however_it_is_written(text, names):
    assert list(split_authors(text)) == names


@pytest.mark.parametrize(
    "spellings",
    [
        ["Ludwig van Beethoven", "van Beethoven, L.", "Beethoven, Ludwig van"],
        ["John Smith", "Smith JA", "SMITH, J.", "John Smith Jr.", "J. A. Smith"],
        ["Ann O'Doe-Müller", "O’Doe Muller, A."],
    ],
)
def test_spellings_of_a_name_agree_on_the_surname(spellings):
    assert len({surname(name) for name in spellings} - {""}) == 1
    assert all(map(surname, spellings))


@pytest.mark.parametrize(
    ("rule", "author", "same"),
    [
        ("José Müller", "Muller, Jose", True),
        ("José Müller", "Jose Mueller", True),
        ("Jane Doe", "Doe JA", True),
        ("Jane Doe", "Jane A. Doe", True),
        ("Jane Doe", "JANE DOE", True),
        ("Jane Doe", "Jane DOE", True),
        ("J. Doe", "John Doe", True),
        ("Doe", "John Doe", True),
        ("van Roe", "John van Roe", True),
        ("Bin Liu", "Bangya Liu", False),
        ("Di Wang", "Xin Wang", False),
        ("B. Liu", "Bin Liu", True),
        ("Xiao-Ming Li", "Xiaoming Li", True),
        ("Jane Doe-Roe", "Doe Roe, J.", True),
        ("张三", "张三", True),
        ("Jane Doe", "John Doe", False),
        ("Jan Doe", "Jane Doe", False),
        ("Jane A. Doe", "Jane B. Doe", False),
        ("Wei Li", "Wei-Ming Li", False),
        ("Wei Li", "Wei Liu", False),
        ("Jane Doe", "Doe", False),
        ("", "", False),
    ],
)
def test_a_rule_matches_spellings_of_a_name_but_never_another_name(rule, author, same):
    assert same_person(rule, author) is same


@given(st.text(alphabet="Aaé .,;-&J'(3"))
def test_any_name_with_a_surname_matches_itself(text):
    for name in split_authors(text):
        assert same_person(name, name) or not surname(name)
