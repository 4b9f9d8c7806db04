import re

from scripts.make_tables import CHECKOUT, PAGES


def test_generated_pages_are_current():
    stale = [path.name for path, make in PAGES.items() if path.read_text("utf-8") != make()]
    assert not stale, "run `python -m scripts.make_tables`"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)}


def test_links_lead_somewhere_and_to_every_page():
    pages = {*(CHECKOUT / "docs").rglob("*.md")}
    linked, broken = set(), []
    for page in [*pages, *CHECKOUT.glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            target = (page.parent / (path or page.name)).resolve()
            linked.add(target)
            if (path or anchor) and not (target.exists() and (not anchor or anchor in anchors(target))):
                broken.append(f"{page.name} links to {path}#{anchor}")
    assert not broken
    assert pages <= linked
