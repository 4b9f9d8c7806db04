import re

from scripts.make_tables import CHECKOUT, PAGES


def test_generated_pages_are_current():
    stale = [path.name for path, make in PAGES.items() if path.read_text("utf-8") != make()]
    assert not stale, "run `python -m scripts.make_tables`"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    pages = sorted((CHECKOUT / "docs").glob("*.md"))
    for page in [*pages, CHECKOUT / "README.md"]:
        for target in re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    readme = (CHECKOUT / "README.md").read_text("utf-8")
    assert [page.name for page in pages if f"docs/{page.name}" not in readme] == []
