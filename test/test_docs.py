"""Runs the manual's examples. Each page's blocks run in order, in one empty folder.

- A block whose first line is `# file: NAME` is saved as that file.
- `python` blocks run as one script.
- In `sh` blocks, each `omnidog` command runs and must succeed.
- In `console` blocks, which are slow or need more than this, only the names are checked.
"""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from dog_cli.main import build_app

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def omnidog_commands(block):
    for line in block.replace("\\\n", " ").splitlines():
        if found := re.match(r"(?:\$ )?(?:\.venv/bin/)?omnidog (.*)", line):
            yield shlex.split(re.split(r" [|>&]", found[1])[0], comments=True)


@every_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = {"__name__": "__main__"}
    for language, block in FENCE.findall(page.read_text()):
        if named := re.match(r"# file: (\S+)\n", block):
            Path(named[1]).write_text(block[named.end() :])
            monkeypatch.syspath_prepend(tmp_path)
        elif language == "python":
            exec(compile(block, page.name, "exec"), script)
        elif language == "sh":
            for words in omnidog_commands(block):
                assert not build_app()(words, standalone_mode=False), words


@every_page
def test_every_command_and_option_exists(page):
    for _, block in FENCE.findall(page.read_text()):
        for words in omnidog_commands(block):
            command = get_command(build_app())
            for word in words:
                if word.startswith("--"):
                    known = [name for p in command.params for name in p.opts + p.secondary_opts]
                    assert word.partition("=")[0] in ["--help", *known], words
                elif hasattr(command, "commands"):
                    assert word in command.commands, words
                    command = command.commands[word]


@every_page
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text()))
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)]*))?\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", target.read_text()))
            slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert anchor in slugs, f"{name}#{anchor}"
