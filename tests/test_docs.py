import re
from pathlib import Path

import pytest

import recommender
from recommender.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_python_example_runs(capsys, monkeypatch):
    monkeypatch.setenv("RECOMMEND_MODEL", "none")
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    exec(example)
    assert capsys.readouterr().out.lower().count("quantum") >= 3


def test_every_public_name_and_every_setting_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    names = [*recommender.__all__, *(f"RECOMMEND_{name.upper()}" for name in Settings.model_fields)]
    assert [name for name in names if f"`{name}" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
