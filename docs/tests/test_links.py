"""Every link in the manual leads to a file or a heading, and every source that it names exists."""

import functools
import re
from collections import Counter
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import markdown
import pytest
from kleinian_builder.toolchain import ROOT

PAGES = [*ROOT.glob("*.md"), ROOT / "compat/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
GENERATED = {"kln_registers.h", "NAME_core.h", "NAME_registers.h"}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.anchors = [], set()
        self._heading, self._seen = None, Counter()
        self.feed(markdown.markdown(path.read_text(), extensions=["fenced_code", "tables"]))

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.anchors |= {value for name, value in attributes if name in ("id", "name")}
        if re.fullmatch("h[1-6]", tag):
            self._heading = ""

    def handle_data(self, data):
        if self._heading is not None:
            self._heading += data

    def handle_endtag(self, tag):
        if re.fullmatch("h[1-6]", tag):  # the anchor that GitHub makes
            slug = re.sub(r"[^\w\- ]", "", self._heading.lower()).replace(" ", "-")
            self.anchors.add(f"{slug}-{self._seen[slug]}" if self._seen[slug] else slug)
            self._seen[slug] += 1
            self._heading = None


def broken_links(path, root):
    for link in Page(path).links:
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        if not (target.exists() and target.is_relative_to(root)):
            yield link
        elif url.fragment and target.suffix == ".md":
            yield from [link] * (unquote(url.fragment) not in Page(target).anchors)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    assert list(broken_links(page, ROOT)) == []


def test_the_check_finds_each_kind_of_broken_link(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `τ` map, again\n\n# Twice\n\n# Twice\n\n```\n# Code\n[no link](in-code.md)\n```\n\n"
        "[good](#the-τ-map-again) [good](page.md#twice-1) [remote](https://example.invalid/x)\n"
        "[file](gone.md) [anchor](#code) ![image](gone.svg) [outside](..) [by name][name]\n\n"
        "[name]: page.md#gone\n"
    )
    broken = ["gone.md", "#code", "gone.svg", "..", "page.md#gone"]
    assert list(broken_links(page, tmp_path)) == broken


def missing_sources(text):
    """Of the files that `text` names in backquotes, and of the `file::function` among them."""
    for path, function in re.findall(r"`([\w/.-]+\.(?:py|sv|c|h|toml|rdl))(?:::(\w+))?`", text):
        found = [source for source in sources() if source.match(path)]
        if not any(re.search(rf"\b{function}\(", f.read_text()) or not function for f in found):
            yield f"{path}::{function}" if function else path


@functools.cache
def sources():
    folders = (path for path in ROOT.glob("[a-z]*") if path.name != "build")
    return [path for folder in folders for path in folder.rglob("*.*")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_sources_and_tests_that_a_page_names_exist(page):
    assert set(missing_sources(page.read_text())) <= GENERATED


def test_the_check_finds_a_missing_source_and_a_missing_test():
    text = "`tests/test_links.py::sources`, `test_links.py::gone`, `rtl/kln_top.sv`, `kln_gone.sv`"
    assert list(missing_sources(text)) == ["test_links.py::gone", "kln_gone.sv"]
