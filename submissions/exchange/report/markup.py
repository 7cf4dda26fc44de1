"""The report's paragraphs in LaTeX and in Markdown. Users' Markdown keeps its emphasis and lists, and no more."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from submissions.domain.common import markdown
from submissions.exchange import latex

DEEPEST_LIST = 3  # LaTeX stops at a list within four others.


class Written(NamedTuple):
    """What a user wrote in Markdown, after some plain words of ours."""

    source: str
    lead: str = ""


Paragraph = str | Written


def escape_markdown(text: str) -> str:
    """The text on one line, with nothing that Markdown would read as markup."""
    one_line = " ".join(text.split())
    escaped = re.sub(r"([\\`*_{}\[\]<>|~&#$!])", r"\\\1", one_line)
    # At the start of a line, "1. ", "-", "+" and "=" would begin a list or underline a heading.
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+=]))", r"\1\\", escaped)


def _latex_list(items: list[tuple[str, str]]) -> str:
    lines = [rf"\item[{number or '•'}] {text}" for number, text in items]
    return "\n".join([r"\begin{itemize}", *lines, r"\end{itemize}"])


def _markdown_list(items: list[tuple[str, str]]) -> str:
    lines = []
    for number, text in items:
        marker = f"{number or '-'} "
        lines.append(marker + textwrap.indent(text, " " * len(marker)).lstrip())
    return "\n".join(lines)


@dataclass(frozen=True)
class Format:
    escape: Callable[[str], str]
    patterns: dict[str, str]  # By the type of a node.
    line_break: str
    as_list: Callable[[list[tuple[str, str]]], str]  # From each item's number, if it has one, and its text.

    def write(self, paragraph: Paragraph) -> str:
        if isinstance(paragraph, str):
            return self.escape(paragraph)
        tree = SyntaxTreeNode(markdown.new_parser().parse(markdown.for_reader(paragraph.source)))
        opens_with_text = tree.children and tree.children[0].type == "paragraph"
        separator = " " if opens_with_text else "\n\n"
        return separator.join(filter(None, [self.escape(paragraph.lead), self._block(tree, 0)]))

    def _block(self, node: SyntaxTreeNode, depth: int) -> str:
        match node.type:
            case "paragraph" | "heading" | "th" | "td":
                return self._inline(node)
            case "fence" | "code_block":
                lines = filter(None, map(self.escape, node.content.splitlines()))
                return self.line_break.join(self._styled("code_inline", line) for line in lines)
            case "tr":
                return "; ".join(self._inline(cell) for cell in node.children)
            case "bullet_list" | "ordered_list" if depth < DEEPEST_LIST:
                items = [
                    (f"{number}." if node.type == "ordered_list" else "", self._block(item, depth + 1))
                    for number, item in enumerate(node.children, int(node.attrs.get("start", 1)))
                ]
                return self.as_list(items)
        return "\n\n".join(filter(None, (self._block(child, depth) for child in node.children)))

    def _inline(self, node: SyntaxTreeNode) -> str:
        if node.type in ("softbreak", "hardbreak"):
            return self.line_break
        text = "".join(map(self._inline, node.children))
        if node.type in ("text", "code_inline"):
            text = self._with_outer_spaces(node.content)
        if node.type in ("link", "image"):
            address = self.escape(str(node.attrs.get("href") or node.attrs.get("src") or ""))
            return f"{text} ({address})" if address not in ("", text) else text
        return self._styled(node.type, text)

    def _with_outer_spaces(self, text: str) -> str:
        before = " " if text[:1].isspace() else ""
        after = " " if text[-1:].isspace() and text.strip() else ""
        return before + self.escape(text) + after

    def _styled(self, kind: str, text: str) -> str:
        return self.patterns.get(kind, "{}").format(text) if text else ""


LATEX = Format(
    latex.escape,
    {
        "strong": r"\textbf{{{}}}",
        "heading": r"\textbf{{{}}}",
        "em": r"\emph{{{}}}",
        "code_inline": r"\texttt{{{}}}",
        "s": "(struck out: {})",
    },
    "\\leavevmode\\newline\n",
    _latex_list,
)
MARKDOWN = Format(
    escape_markdown,
    {"strong": "**{}**", "heading": "**{}**", "em": "*{}*", "s": "~~{}~~"},
    "\\\n",
    _markdown_list,
)
