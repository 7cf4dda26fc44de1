"""Files that are not plain text are named for what they are, and text that resembles them is text."""

import bz2
import gzip
import io
import lzma
import pickle

import numpy as np
import pytest
from click.testing import CliRunner

from scoring import Refusal
from scoring.cli import main
from scoring.formats.text import decode
from tests.archives import OPEN_SHEET, SHEET, tar, zip_of

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(24)
ROWS = "id,label\n1,yes\n2,no\n"


def saved(save):
    stream = io.BytesIO()
    save(stream, np.arange(3))
    return stream.getvalue()


KINDS = [
    (b"7z\xbc\xaf\x27\x1c\0\4", "7z archive. Unpack it"),
    (b"\x28\xb5\x2f\xfd\x24", "Zstandard"),
    (gzip.compress(b"a"), "gzip"),
    (bz2.compress(b"a"), "bzip2"),
    (lzma.compress(b"a"), "xz"),
    (tar({"BM.txt": "a"}), "tar archive"),
    (zip_of({"sheet.xlsx": SHEET}, 0), "zip archive. Unpack it"),
    (SHEET, "spreadsheet. Save the sheet as “CSV UTF-8”"),
    (OPEN_SHEET, "spreadsheet"),
    (OLD_OFFICE + "Workbook".encode("utf-16-le"), "spreadsheet"),
    (OLD_OFFICE + "WordDocument Workbook".encode("utf-16-le"), "word processor"),
    (zip_of({"[Content_Types].xml": "", "word/document.xml": ""}), "word processor"),
    (b"PAR1\x15\x04\x15\x20", "Parquet table. Write the table as CSV"),
    (b"ARROW1\0\0", "Arrow"),
    (b"\xff\xff\xff\xff\x78\x01\0\0", "Arrow"),
    (b"SQLite format 3\0", "SQLite"),
    (saved(np.save), "NumPy"),
    (saved(np.savez), "NumPy"),
    (zip_of({"run/data.pkl": "", "run/version": "3"}), "PyTorch"),
    (pickle.dumps(["yes"]), "pickle"),
    (pickle.dumps(["yes"], 2), "pickle"),
    (b"\x89PNG\r\n\x1a\n", "image"),
    (b"\xff\xd8\xff\xe0", "image"),
    (b"GIF89a\1\0\1\0", "image"),
    (b"BM\x3a\0\0\0\0\0\0\0\x36\0", "image"),
    (b"RIFF\x1a\0\0\0WEBPVP8L", "image"),
    (b"%PDF-1.7\n", "PDF"),
    (b"{\\rtf1\\ansi a}", "rich-text"),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "git lfs pull"),
    (b'\n\n<!DOCTYPE html>\n<html lang="en">\n<head></head></html>\n', "web page"),
    (b"<html><head><title>404</title></head></html>", "web page"),
]


@pytest.mark.parametrize(("data", "cause"), KINDS, ids=[cause for _, cause in KINDS])
@pytest.mark.parametrize("encoding", [None, "latin-1"])
def test_a_file_is_named_for_what_it_is(data, cause, encoding):
    with pytest.raises(Refusal, match=cause):
        decode(data, encoding)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"```\n{ROWS}```", 1),
        (f"```csv\n{ROWS}```\n\n".replace("\n", "\r\n"), 1),
        (f"```csv\n{ROWS}", 1),
        (f"~~~csv\n{ROWS}~~~\n", 1),
        (f"Here are the predictions:\n```\n{ROWS}```\nLet me know if you need more!\n", 2),
        (f"Sure! I have labelled each row.\n\n```\n{ROWS}```\n", 3),
        (f"**Output**\n```csv\n{ROWS}```\nHope this helps 🙂\n", 2),
        ("分词结果如下：\n\n```\n我们 喜欢 春天\n```\n", 3),
        ("````\na\n```\nb\n````\n", 1),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_markdown_fence_is_named_with_its_line(text, line, encoding):
    with pytest.raises(Refusal, match=r"Markdown code fence.*Delete") as caught:
        decode(text.encode(encoding))
    assert caught.value.line == line


@pytest.mark.parametrize(
    "text",
    [
        *(f"{start} is a word\n" for start in ("BM", "PAR1", "GIF89a", "ARROW1", "7z", "PK", "%PDF-1.4")),
        *(f"{start}\tO\n" for start in ("BMW", "PAR1", "FEA1", "SQLite format 3", "{\\rtf", "BZh91")),
        "x" * 257 + "ustar  \n",
        "<html>\tO\n<head>\tO\n",
        "<!DOCTYPE html> opens a page.\n",
        "<html><body>One</body></html>\n<html><body>Two</body></html>\n",
        "```\n",
        "```\nOne translation.\nAnother one.\n",
        "One translation.\nAnother one.\n```\n",
        "```\tO\nls\tO\n```\tO\n",
        "Type\n```\nls\n-l\n```\nnow\n",
        "```\nls\n```\nlists\nfiles\n",
        "It is short.\n```\nIt is long.\nIt is wide.\n```\nIt is over.\n",
        "```ls``` lists files.\nSo does ```dir```\n",
        "```\nls\n```\nOr else:\n```\ndir\n```\n",
        "~~~\nA poem\n~~~\n",
        "Run this:\n```\nls\n```\n" + "Another sentence.\n" * 10,
    ],
)
def test_text_that_only_resembles_another_kind_is_text(text):
    assert decode(text.encode()) == text


def test_the_command_names_the_file_and_its_kind(tmp_path):
    (tmp_path / "truth.csv").write_text(ROWS)
    (tmp_path / "run.csv").write_bytes(SHEET)
    result = CliRunner().invoke(
        main, ["score", "label", f"{tmp_path}/run.csv", "--truth", f"{tmp_path}/truth.csv"]
    )
    assert result.exit_code == 1
    assert "run.csv: The file is a spreadsheet." in result.output
