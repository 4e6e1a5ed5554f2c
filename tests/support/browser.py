"""Reading the inbox's pages in Playwright."""

from playwright.sync_api import expect

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def titles(page):
    return page.locator(".paper h3").all_inner_texts()


def expect_pressed(card, name, pressed=True):
    expect(button(card, name)).to_have_attribute("aria-pressed", str(pressed).lower())


def expect_stored(page):
    expect(page.locator("#pending")).to_be_empty()


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def file_of(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def bibtex(*words):
    return "".join(
        f"@article{{{w}, title={{On {w}}}, abstract={{All about {w}.}}}}\n" for w in words
    )
