"""Users' text in LaTeX."""

import re

SPECIAL = str.maketrans(
    {
        **{char: f"\\{char}" for char in "&%$#_"},
        # BibTeX counts even escaped braces, so one without its partner would end the field.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        # At the start of a row, these would be read as options of the command that ends the row before.
        "[": "{[}",
        "*": "{*}",
    }
)


def escape(text: str) -> str:
    one_line = " ".join(text.split())
    printable = "".join(filter(str.isprintable, one_line))
    return re.sub("-(?=-)", "-{}", printable.translate(SPECIAL))  # Two hyphens would become a dash.


def bibtex(key: str, author: str, title: str, year: int, url: str, note: str = "") -> str:
    # The second pair of braces keeps a team's name whole, and the title's capitals.
    fields = {
        "author": f"{{{escape(author)}}}",
        "title": f"{{{escape(title)}}}",
        "year": year,
        "note": escape(note),
        "url": url,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{key},\n{lines}}}\n"
