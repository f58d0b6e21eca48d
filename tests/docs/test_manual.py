import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import nodes.cli
from hub.app.commands import main
from tests.docs.follow import commands
from tests.docs.pages import PAGES, blocks, text_of
from tests.hubs import SMALL, TOKEN, DeskHub
from tests.parts import ROOT, need, need_namespaces

GAMES = [
    (page, block)
    for page in PAGES
    for block in blocks(page, "toml")
    if re.search(r"^format = 1", block, re.M)
]


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_a_pages_commands_run_in_order(page, tmp_path):
    need_namespaces()
    programs = [Path(sys.executable), Path(need("ip")), Path(need("mosquitto")), Path(need("mosquitto_pub"))]
    path = os.pathsep.join([*(str(program.parent) for program in programs), os.environ["PATH"]])
    env = {**os.environ, "PATH": path, "PYTHONPATH": str(ROOT), "BROWSER": "true", "PFAHLER_TOKEN": TOKEN}
    command = ["unshare", "--map-root-user", "--net", sys.executable, "-m", "tests.docs.follow", page]
    result = subprocess.run(
        command, cwd=tmp_path, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("page", "game"), GAMES, ids=[page for page, _ in GAMES])
def test_each_game_file_passes_the_check(page, game, tmp_path):
    (tmp_path / "game.toml").write_text(game, encoding="utf-8")
    result = CliRunner().invoke(main, ["check", str(tmp_path / "game.toml")])
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_a_page_with_commands_that_no_test_can_run_says_so(page):
    assert re.search(r"not\s+(been\s+)?tried", text_of(page), re.I)


def _anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_each_link_and_picture_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = PAGES[page].parent / (name or page)
        assert target.exists(), name
        assert not anchor or anchor in _anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert [
        page for page in PAGES if page != "README.md" and f"(docs/{page})" not in text_of("README.md")
    ] == []
    manual = "".join(map(text_of, PAGES))
    assert [picture.name for picture in ROOT.glob("docs/images/*") if f"/{picture.name}" not in manual] == []


@pytest.mark.parametrize(("program", "group"), [("pfahler", main), ("pfahler-node", nodes.cli.main)])
def test_the_page_of_commands_has_every_command_with_its_options(program, group):
    context = click.Context(group)
    for name in group.list_commands(context):
        row = re.search(rf"^\| `{program} {name}\b.*", text_of("commands.md"), re.M)
        assert row, name
        options = [
            each.opts for each in group.get_command(context, name).params if isinstance(each, click.Option)
        ]
        assert [
            names for names in options if not any(re.search(rf"{n}\b(?!-)", row[0]) for n in names)
        ] == [], name


def test_the_page_on_http_has_every_route_of_the_api(tmp_path):
    with DeskHub(SMALL, tmp_path / "data") as night:
        routes = [rule.rule for rule in night.app.url_map.iter_rules() if rule.rule.startswith("/api/")]
    assert [
        route for route in routes if not re.search(re.sub(r"<.*?>", "[A-Z]+", route), text_of("http.md"))
    ] == []
