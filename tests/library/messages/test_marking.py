import ast
import re

import pytest

from tests.library.messages.catalogues import MODULES


def unmarked(node, in_message=False):
    """Literals that are whole sentences, or that put words in a refusal or a notice, and go untranslated."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.FunctionDef(name="_heavy_unit_warning"):
            return
        # Organizers read English.
        case ast.Assign(targets=[ast.Name(id="warnings" | "MEANINGS" | "NEW_IDS")]):
            return
        case ast.FunctionDef(name=name) if name.endswith("_warnings"):
            return
        case ast.Call(func=function, args=arguments):
            name = ast.unparse(function)
            if name in ("option", "warnings.append", "re.compile"):
                return
            if name in ("_", "gettext", "gettext_noop", "ngettext"):
                if isinstance(arguments[0], ast.Constant):
                    return
                in_message = True
            in_message |= name in ("Refusal", "self.refusal", "paragraph", "notices.append", "notices.extend")
        case ast.AugAssign(target=ast.Name(id="notices")):
            in_message = True
        case ast.Constant() | ast.JoinedStr():
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts)
            is_sentence = " " in text and text.endswith((".", "?"))
            if re.search("[a-z]{2}", text) and (is_sentence or (in_message and " " in text.strip())):
                yield text
            return
    for child in ast.iter_child_nodes(node):
        yield from unmarked(child, in_message)


def test_no_refusal_or_notice_is_built_from_unmarked_text():
    texts = [text for path in MODULES for text in unmarked(ast.parse(path.read_text(encoding="utf-8")))]
    assert texts == ["Your output goes here."]  # A sample run's content, in the corpus's language.


@pytest.mark.parametrize(
    "code",
    [
        'raise Refusal("Too long")',
        'raise Refusal(_(f"Line {number} is empty"))',
        'raise Refusal(_("It is {what}.").format(what="too long"))',
        'cause = f"It has {number} lines."',
        'notices.append(f"{number} lines")',
        'notices += ["No text"]',
    ],
)
def test_the_check_finds_unmarked_text(code):
    assert len(list(unmarked(ast.parse(code)))) == 1


def test_no_function_hides_the_translator_behind_a_throwaway_name():
    """Neither ruff nor mypy sees `word, _, tag = …` above a call of `_`, which fails only on a faulty file."""

    def binds(node):
        match node:
            case ast.Name(id="_", ctx=ast.Store()) | ast.arg(arg="_"):
                return True
        return not isinstance(node, ast.comprehension) and any(map(binds, ast.iter_child_nodes(node)))

    def translates(node):
        return isinstance(node, ast.Name) and node.id == "_" and isinstance(node.ctx, ast.Load)

    hiding = []
    for path in MODULES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.FunctionDef) and binds(node) and any(map(translates, ast.walk(node))):
                hiding.append(f"{path.name}: {node.name}")
    assert hiding == []
