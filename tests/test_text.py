import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.text import clean, fold, from_html, from_tex, sentences

FRAGMENTS = ["\\", "$", "{", "}", "*", "**", "_", "`", "``", "''", "--", "~", " ", "\n", "a", "1"]
FRAGMENTS += ["\\emph", '\\"', "\\(", "\\)", "[", "](", ")", "http://a", "<i>", "&amp;", ". "]
MARKUP = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (" two\n\twords\0\x1b[31m ", "two words"),
        ("e\u0301fﬁ\u00adcient", "éfficient"),
        (r"M\"uller, {\v{S}}t\'{e}p{\o}n, Mart\'\i n, \c ca", "Müller, Štépøn, Martín, ça"),
        (r"\textbf{bold \emph{\'e}} and {\em old} \textbf{1{,}000}", "bold é and old 1,000"),
        (r"95\% of R\&D, 5% of a&b, \$5", "95% of R&D, 5% of a&b, $5"),
        ("``Quoted'' text---pages 1--2, Fig.~3", "“Quoted” text—pages 1–2, Fig. 3"),
        (r"\method{} beats \alpha-nets", "method beats α-nets"),
        (r"\href{https://a.example/b\_c}{code}", "code (https://a.example/b_c)"),
        (
            "**Fi**re, *new*, _this_ `f` [a](https://a.example)",
            "Fire, new, this f a (https://a.example)",
        ),
        (r"\(x_1\) is \textit{$\mathbf{a}^*_b * c^*$}", r"$x_1$ is $\mathbf{a}^*_b * c^*$"),
        (r"$5 or \emph{even} $10", "$5 or even $10"),
    ],
)
def test_markup_becomes_plain_text(written, plain):
    assert clean(written) == plain


@pytest.mark.parametrize(
    "text",
    [
        "<think> a<b <script>alert(1)</script> &amp;",
        "A* and RRT* take 2*3*4 or 2**3**4 steps, ~10 of them",
        "snake_case_name, __init__ and --flag in C:\\data",
        "https://a.example/~b/c--d_e_",
        r"$$\frac{a}{b}$$ and the set {1, 2}",
    ],
)
def test_what_is_no_markup_stays_as_typed(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"{{The {DNA} of $\mathbb{R}$}} \{x\}", r"The DNA of $\mathbb{R}$ {x}"),
        (r"an \${\textbackslash}ell\_2\$ ball", r"an $\ell_2$ ball"),
        (r"an {\$}l{\_}2{\$} ball$\backslash$nof wool", "an $l_2$ ball of wool"),
        (r"from \$5 to \$10", "from $5 to $10"),
    ],
)
def test_in_bibtex_braces_only_group_and_escaped_formulas_return(written, plain):
    assert from_tex(written) == plain


def test_html_loses_its_tags_but_no_word():
    page = "<jats:p>H<sub>2</sub>O &amp; a<b and c>d</jats:p><p><think></p><style>p {}</style>"
    assert from_html(page) == "H2O & a<b and c>d <think>"


def test_folding_forgets_case_accents_and_punctuation():
    assert fold(" Łukasz's Straße—CAFÉ_2, 论文! ") == "lukasz s strasse cafe 2 论文"


def test_sentences_do_not_end_at_abbreviations_or_within_formulas():
    parts = ["Doe et al. (2020) use e.g. Fig. 2.", "Is $a. B$ small?", "很小。", "Yes."]
    assert sentences(" ".join(parts)) == parts


@settings(max_examples=1000)
@given(MARKUP)
def test_cleaning_twice_changes_nothing(text):
    once = clean(text)
    assert clean(once) == once
    assert "\0" not in once + from_html(text) + from_tex(text)


@given(MARKUP)
def test_sentences_hold_the_whole_text(text):
    assert all(sentence in text for sentence in sentences(text))
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
