"""The report's two main files, in LaTeX and in Markdown, which grow as parts are added."""

from django.template.loader import render_to_string

from submissions.exchange import latex, zips
from submissions.exchange.report.markup import LATEX, MARKDOWN, escape_markdown
from submissions.exchange.report.prose import Passage
from submissions.exchange.report.table import Table


class Documents:
    """Adding a part returns the files that hold it."""

    def __init__(self) -> None:
        self._latex: list[str] = []
        self._markdown: list[str] = []

    def start_section(self, title: str) -> None:
        page_break = r"\clearpage" if self._latex else ""
        self._latex.append(rf"{page_break}\section{{{latex.escape(title)}}}")
        self._markdown.append(f"## {escape_markdown(title)}\n")

    def add_table(self, table: Table) -> zips.Files:
        self._latex.append(rf"\input{{tables/{table.name}}}")
        self._markdown.append(table.as_markdown())
        return in_folder("tables", table.files())

    def add_plot(self, name: str, files: zips.Files) -> zips.Files:
        self._latex.append(rf"\input{{plots/{name}}}")
        self._markdown.append(f"![Scores with their intervals](plots/{name}.svg)\n")
        return in_folder("plots", files)

    def add_text(self, name: str, passages: list[Passage]) -> zips.Files:
        latex_blocks = []
        markdown_blocks = []
        for heading, paragraphs in passages:
            if heading:
                latex_blocks.append(rf"\paragraph{{{latex.escape(heading)}}}")
                markdown_blocks.append(f"### {escape_markdown(heading)}")
            latex_blocks.extend(map(LATEX.write, paragraphs))
            markdown_blocks.extend(map(MARKDOWN.write, paragraphs))
        as_latex = "\n\n".join(latex_blocks) + "\n"
        as_markdown = "\n\n".join(markdown_blocks) + "\n"
        self._latex.append(rf"\input{{{name}}}")
        self._markdown.append(as_markdown)
        return [(f"{name}.tex", as_latex.encode()), (f"{name}.md", as_markdown.encode())]

    def files(self, title: str) -> zips.Files:
        context = {"title": latex.escape(title), "body": "\n".join(self._latex)}
        yield "report.tex", render_to_string("report/report.tex", context).encode()
        yield "report.md", "\n".join([f"# {escape_markdown(title)}\n", *self._markdown]).encode()


def in_folder(folder: str, files: zips.Files) -> zips.Files:
    return ((f"{folder}/{name}", content) for name, content in files)
