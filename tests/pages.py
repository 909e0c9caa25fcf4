"""What the tests of pages read from them."""

from pathlib import Path

REFERENCE = Path(__file__).parent.parent / "reports" / "reference" / "keccak.json"
ROWS = "#points tr[data-id]"


def row_ids(page):
    return page.eval_on_selector_all(ROWS, "rows => rows.map(row => row.dataset.id)")


def plotted(page, figure):
    return page.eval_on_selector(f"#figure-{figure} .plot", "plot => plot.data")


def wait_until(page, condition):
    """The page's security policy forbids Playwright's own way."""
    for _ in range(300):
        if page.evaluate(condition):
            return
        page.wait_for_timeout(100)
    raise AssertionError(condition)


def resize(page, width):
    page.set_viewport_size({"width": width, "height": 900})
    wait_until(
        page,
        "[...document.querySelectorAll('.plot')].every(p => p.layout.width === p.clientWidth)",
    )


def names_in(page, figure):
    page.wait_for_selector(f"#figure-{figure} .annotation", state="attached")
    texts = page.eval_on_selector(
        f"#figure-{figure} .plot", "p => p.layout.annotations.map(a => a.text)"
    )
    return [text.replace("<br>", " ") for text in texts]


def boxes(page, selector):
    return page.eval_on_selector_all(
        selector, "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )
