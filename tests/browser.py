"""Opens a page in headless Chromium and checks it as a reader would meet it."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright

WIDTHS = {"desktop": 1280, "phone": 375}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")

INSPECT = """() => {
  document.querySelectorAll("details").forEach(details => details.open = true);
  const root = document.documentElement;
  return {
    overflow: root.scrollWidth - root.clientWidth,
    images: [...document.images].filter(image => !image.naturalWidth).map(image => image.alt),
    links: [...document.links].map(link => link.href),
    ids: [...document.querySelectorAll("[id]")].map(element => element.id),
    scripts: document.scripts.length,
    text: document.body.innerText,
  };
}"""


def check_page(path: Path, screenshots: Path | None = None) -> str:
    """Fail on a broken image or link, overflow, a script or any request. Returns the page's text.

    `screenshots` is a folder that receives `desktop.png` and `phone.png`.
    """
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        pytest.skip("no Chromium on PATH")
    address = path.resolve().as_uri()
    problems = []

    def refuse_all_but_the_page(route):
        if route.request.url == address:
            route.continue_()
        else:
            problems.append(f"request for {route.request.url}")
            route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=executable).new_page(offline=True)
        page.route("**/*", refuse_all_but_the_page)
        for device, width in WIDTHS.items():
            page.set_viewport_size({"width": width, "height": 800})
            page.goto(address)
            if screenshots:
                page.screenshot(path=screenshots / f"{device}.png", full_page=True)
            found = page.evaluate(INSPECT)
            if found["overflow"] > 0:
                problems.append(f"overflow of {found['overflow']} px at {device} width")
    problems += [f"broken image {alt}" for alt in found["images"]]
    problems += [f"broken link {x}" for x in found["links"] if _broken(x, address, found["ids"])]
    problems += ["script in the page"] * found["scripts"]
    assert not problems, f"{path}: " + "; ".join(problems)
    return found["text"]


def _broken(link, address, ids):
    parts = urlsplit(link)
    if link.startswith(f"{address}#"):
        return parts.fragment not in ids
    return parts.scheme == "file" and not Path(url2pathname(parts.path)).exists()
