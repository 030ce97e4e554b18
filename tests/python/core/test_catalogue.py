"""The catalogue against itself and against the source."""

import ast
import gettext
import re
from pathlib import Path

import click
import pytest
from babel.messages.pofile import read_po
from fluent.syntax import ast as ftl
from fluent.syntax import parse, visitor

import probe_stats
from probe_stats.cli import cli
from probe_stats.core.messages import Message, catalogue, words
from probe_stats.core.messages.actions import declared

FILES = sorted(catalogue.FOLDER.glob("*/*.ftl"))
AREAS = sorted({path.stem for path in FILES})
SOURCE = {
    path: list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    for path in Path(probe_stats.__file__).parent.rglob("*.py")
}
TAKE_A_CODE = {"Message", "InputError", "EngineError", "Stopped", "ProbeStatsError", "say", "note"}
TAKE_A_CODE |= {"headings"}
CODE = re.compile(r"[a-z]+(-\w+)+")


def parsed(area, language):
    return parse((catalogue.FOLDER / language / f"{area}.ftl").read_text(encoding="utf-8")).body


class Uses(visitor.Visitor):
    """The variables and the other messages that a message uses, directly or through those."""

    def __init__(self, code, messages):
        self.messages, self.variables, self.codes = messages, set(), set()
        self.visit(messages[code])

    def visit_VariableReference(self, node):
        self.variables.add(node.id.name)

    def visit_MessageReference(self, node):
        self.codes.add(node.id.name)
        self.visit(self.messages[node.id.name])


def uses(area, language):
    messages = {m.id.name: m for m in parsed(area, language) if isinstance(m, ftl.Message)}
    return {code: Uses(code, messages) for code in messages}


ENGLISH = {code: found for area in AREAS for code, found in uses(area, "en").items()}
for code, action in declared().items():
    ENGLISH[code].variables |= set(re.findall(r"\$(\w+)", action))


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_file_parses_and_holds_its_own_codes_once_each(path):
    body = parsed(path.stem, path.parent.name)
    assert [entry.content for entry in body if isinstance(entry, ftl.Junk)] == []
    messages = [entry for entry in body if isinstance(entry, ftl.Message)]
    codes = [message.id.name for message in messages]
    assert [code for code in codes if not code.startswith(f"{path.stem}-")] == []
    assert codes == list(catalogue.entries(path.stem, path.parent.name))


@pytest.mark.parametrize("area", AREAS)
def test_both_languages_have_the_same_codes_and_variables(area):
    english, chinese = ({c: u.variables for c, u in uses(area, x).items()} for x in ("en", "zh"))
    assert english == chinese
    for code, names in english.items():
        if area != "join":
            assert isinstance(words(Message(code, **dict.fromkeys(names, 2)), "zh"), str)


def literal_codes(node):
    if isinstance(node, ast.IfExp):
        return literal_codes(node.body) + literal_codes(node.orelse)
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return [node.value] if is_text and CODE.fullmatch(node.value) else []


def test_every_code_in_the_source_exists_and_gets_exactly_its_values():
    faults, checked = [], 0
    for path, nodes in SOURCE.items():
        for call in (node for node in nodes if isinstance(node, ast.Call) and node.args):
            if getattr(call.func, "id", None) not in TAKE_A_CODE:
                continue
            codes = literal_codes(call.args[0])
            given = {keyword.arg for keyword in call.keywords}
            given -= {"wrap"} if call.func.id in ("say", "note") else set()
            if missing := [code for code in codes if code not in ENGLISH]:
                faults.append(f"{path.name}:{call.lineno}: no message {missing}")
            elif codes:
                checked += 1
                needed = set().union(*(ENGLISH[code].variables for code in codes))
                if not (given - {None} <= needed if None in given else given == needed):
                    faults.append(f"{path.name}:{call.lineno}: {codes} takes {sorted(needed)}")
    assert faults == []
    assert checked


def help_codes(command, path):
    yield from (f"{path}-help", f"{path}-help-epilog")
    for name in (flag.lstrip("-") for option in command.params for flag in option.opts):
        yield from (f"{path}-help-{name}", f"cli-help-{name}")
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            child = name if path == "cli" else f"{path}-{name}"
            yield from help_codes(command.get_command(None, name), child)


def test_no_message_is_unused():
    nodes = [node for found in SOURCE.values() for node in found]
    used = {node.value for node in nodes if isinstance(node, ast.Constant)}
    used |= {*help_codes(cli, "cli"), *(code for u in ENGLISH.values() for code in u.codes)}
    families = [  # f"cli-command-{name}"
        "".join(re.escape(p.value) if isinstance(p, ast.Constant) else ".+" for p in node.values)
        for node in nodes
        if isinstance(node, ast.JoinedStr)
        and re.fullmatch(r"[a-z]+-[\w-]*", str(node.values[0].value))
    ]
    pages = Path(probe_stats.__file__).parent.rglob("*")
    for page in (path for path in pages if path.suffix in (".html", ".js", ".jinja")):
        text = page.read_text(encoding="utf-8")
        used |= {found[0] for found in CODE.finditer(text)}
    texts = {text for text in used if isinstance(text, str)}
    families += [
        text for text in texts if re.fullmatch(r"[a-z]+-([\w-]+-)?", text) and "-" in text[:-1]
    ]
    labels = {
        code: re.fullmatch(r"[a-z]+-label-(?:\w+-)?(\w+?)(_interval)?", code) for code in ENGLISH
    }
    used |= {code for code, label in labels.items() if label and label[1] in texts}  # of a Column
    family = re.compile("|".join(f"{f}.+" if f.endswith("-") else f for f in families))
    assert [code for code in ENGLISH if code not in used and not family.fullmatch(code)] == []


def test_the_compiled_words_of_click_are_those_of_their_source():
    compiled = gettext.translation("click", catalogue.FOLDER, ["zh"])
    with (catalogue.FOLDER / "zh/LC_MESSAGES/click.po").open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.id]
    assert entries
    for entry in entries:
        if entry.pluralizable:
            assert compiled.ngettext(*entry.id, 1) == entry.string[0]
        else:
            assert compiled.gettext(entry.id) == entry.string
