import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.messages.formulas import to_html, to_text
from tests.support.messages import Html


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"$\mathcal{O}(n^2 \log n)$", "O(n² log n)"),
        (r"$\frac{1}{\sqrt{T}}$", "1/√T"),
        (r"$\frac{a+b}{2}$", "(a+b)/2"),
        (r"$x \in \mathbb{R}^d$", "x∈ℝᵈ"),
        (r"$\log_q n$", "log_q n"),
        (r"$T^{2/3}$", "T^(2/3)"),
        (r"$\hat{x}_1$", "x\u0302₁"),
        (r"$\text{top k}$", "top k"),
        (r"$95% \pm 2$", "95%±2"),
        ("$a<b$", "a<b"),
    ],
)
def test_formulas_read_well_as_text(tex, text):
    assert to_text(f"in {tex} steps") == f"in {text} steps"


@pytest.mark.parametrize(
    "text",
    [
        "between $5 and $10",
        "from $1.5M to $3M a year",
        "US$ 5 or US$ 6",
        "set $HOME and $PATH",
        "$x^$",
        r"$\def\a{\a\a}\a$",
    ],
)
def test_prices_and_broken_tex_stay_as_typed(text):
    assert to_text(text) == text
    assert to_html(text) == text


def test_a_page_gets_mathml_and_escaped_text():
    assert to_html("<b> $x^2$") == (
        "&lt;b&gt; <math><mrow><mrow><msup><mi>x</mi><mn>2</mn></msup></mrow></mrow></math>"
    )
    assert "<script>" in Html(to_html(r"$\text{<script>}$")).text


TRICKS = [
    r"\href{javascript:x}{a}", r"\text{<script>}", r"\style{color:red}{a}", r"\class{a}{b}",
    r'\color{" onclick="x}', r"\text{&#x3C;img&#x3E;&#x1b;}", r"\unicode{x1b}", r"\unicode{xd800}",
    r"\hspace{9999em}", r"\frac", r"\sqrt[", r"\left(", r"\begin{matrix}", "{", "}", "^", "_",
    "&", "<", "$", "x",
]  # fmt: skip


@given(st.lists(st.sampled_from(TRICKS), min_size=1, max_size=5).map("".join))
def test_no_tex_yields_a_link_a_style_or_a_foreign_tag(tex):
    page = Html(to_html(f"${tex}$"))
    assert all(tag.startswith("m") for tag in page.tags)
    assert not {name for name, _ in page.attributes} & {"href", "style", "class", "onclick"}
    assert to_text(f"${tex}$").isprintable()
