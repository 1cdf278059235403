"""The README, the tutorial and the guides are true. tests/slurm follows the one for a cluster."""

import re
from collections import Counter

import pytest
from drop_in_support import DropIn
from page_support import blocks_of, follow

from support import REPOSITORY

GUIDES = {f"guides/{path.name}" for path in (REPOSITORY / "docs/guides").glob("*.md")}


@pytest.mark.parametrize(
    "page",
    ["../README.md", "tutorial.md", *sorted(GUIDES - {"guides/cluster.md", "guides/scripts.md"})],
)
def test_the_page_is_true(larmor, tmp_path, page):
    follow(page, larmor, tmp_path)


def test_the_guide_to_scripts_is_true(larmor, tmp_path):
    DropIn(larmor.program.parents[1], tmp_path / ".local", larmor.env)
    follow("guides/scripts.md", larmor, tmp_path)


def test_the_guides_can_be_followed_one_after_another():
    """A folder that an earlier guide made would be refused, or would keep that guide's settings."""
    new_folder = r'^larmor (?:example|localize) \S+ (\S+)|larmor\.localize\("\w+", "(\w+)"'
    folders = Counter(
        "".join(found)
        for page in ("tutorial.md", *GUIDES)
        for _, text in blocks_of(page)
        for found in re.findall(new_folder, text, re.MULTILINE)
    )
    assert {"shot", "local", "surface"} <= set(folders)
    assert [folder for folder, uses in folders.items() if uses > 1] == []
