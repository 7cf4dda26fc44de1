"""Text that stands in for the data or surrounds it: a Git LFS pointer, a saved web page, a chat model's fence."""

import re

from scoring.formats.kinds import advice
from scoring.formats.kinds.advice import Kind, NotPlainText
from scoring.formats.lines import line_at
from scoring.messages import gettext_noop

POINTER = Kind(gettext_noop("The file is a Git LFS pointer, which holds none of the data."), advice.PULL)
PAGE = Kind(gettext_noop("The file is a web page in HTML."), advice.DOWNLOAD)
FENCED = Kind(
    gettext_noop("The file is wrapped in a Markdown code fence, as a chat model prints it."), advice.UNWRAP
)

MARGIN = 2000  # Characters at each end of a file. Ordinary files are searched no further.
POINTER_START = re.compile(r"version https://git-lfs\.github\.com/spec/v1\s+oid sha256:")
PAGE_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*"
    r"(?:<!doctype html[^>]*>\s*<(?:html|head|meta|title|body|!--)|<html[^>]*>\s*<(?:head|meta|body))",
    re.IGNORECASE,
)
FENCE = re.compile(r"^ {0,3}(?P<marks>`{3,}|~{3,}) ?(?P<language>[A-Za-z][\w+-]*)? *\r?$", re.MULTILINE)
DATA_LANGUAGES = {"csv", "tsv", "json", "jsonl", "xml", "text", "txt", "plaintext", "conll", "conllu"}
MOST_REMARKS = 4  # Lines of talk on each side of a fence.
SENTENCE_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")


def refuse_wrapper(text: str) -> None:
    head = text[:MARGIN]
    if POINTER_START.match(head):
        raise NotPlainText(POINTER)
    if PAGE_START.match(head) and text.lower().count("</html>") <= 1:  # Several pages are a corpus.
        raise NotPlainText(PAGE)
    if "`" in head or "~" in head:
        opening = FENCE.search(head)
        if opening and _wraps_the_file(opening, text):
            raise NotPlainText(FENCED, line=line_at(text, opening.start()))


def _wraps_the_file(opening: re.Match[str], text: str) -> bool:
    """Backticks can be a token or a translation, so a fence must enclose all but a few remarks."""
    before = text[: opening.start()]
    names_data = (opening["language"] or "").lower() in DATA_LANGUAGES
    closings = [fence for fence in FENCE.finditer(text, opening.end()) if fence["marks"] == opening["marks"]]
    if not closings:  # The model was cut short.
        return names_data and _is_introduction(before)
    closing = closings[-1]
    inside = text[opening.end() : closing.start()].strip()
    after = text[closing.end() :]
    if len(after) > MARGIN or max(len(_lines(before)), len(_lines(after))) > MOST_REMARKS:
        return False
    if names_data:
        return True
    if len(closings) > 1 or opening["marks"].startswith("~") or not inside:
        return False
    remarks = _lines(before + after)
    is_mostly_inside = inside.count("\n") + 1 >= len(remarks) or len(inside) > len(before + after)
    return is_mostly_inside and _is_introduction(before) and all(map(_is_sentence, _lines(after)[:1]))


def _is_introduction(before: str) -> bool:
    """Nothing, or a sentence that leads to the fence by a colon or a blank line."""
    lines = _lines(before)
    if not lines:
        return True
    has_blank_line = before[len(before.rstrip()) :].count("\n") > 1
    leads_on = has_blank_line or lines[-1].endswith((":", "："))
    return len(lines) <= MOST_REMARKS and leads_on and _is_sentence(lines[-1])


def _is_sentence(line: str) -> bool:
    has_words = " " in line or (len(line) > 3 and not line.isascii())  # Chinese has no spaces.
    return has_words and "\t" not in line and line.endswith(SENTENCE_ENDS)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]
