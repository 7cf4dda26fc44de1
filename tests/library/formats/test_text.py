import pytest

from scoring import File, Refusal, limits
from scoring.formats.text import decode, encode

SIMPLIFIED, TRADITIONAL = "朱镕基 喜欢 春天\n河水 很 清\n", "我們 喜歡 春天\n河水 很 清\n"


@pytest.mark.parametrize(
    ("text", "saved_as", "declared"),
    [
        (SIMPLIFIED, "utf-8", None),
        (SIMPLIFIED, "utf-8-sig", "gb18030"),
        (SIMPLIFIED, "utf-16", None),
        ("\ufeff" + SIMPLIFIED, "utf-16-be", "cp950"),
        (SIMPLIFIED, "gbk", "GB2312"),
        (TRADITIONAL, "cp950", "Big5"),
        (TRADITIONAL + "深水埗", "big5hkscs", "Big5-HKSCS"),
        ("", "utf-8-sig", None),
    ],
)
def test_decodes_unicode_and_the_declared_encoding(text, saved_as, declared):
    assert decode(text.encode(saved_as), declared) == text.removeprefix("\ufeff")


@pytest.mark.parametrize(
    ("data", "declared", "line", "cause"),
    [
        (b"ok\n" + SIMPLIFIED.encode("gbk"), None, 2, "not valid UTF-8"),
        ("schön\ngrün\n".encode() + b"\xff\n", None, 3, "not valid UTF-8"),
        (SIMPLIFIED.encode("gbk") + b"\xff\n", "gbk", 3, "not valid UTF-8 or GB18030"),
        (SIMPLIFIED.encode("utf-16")[:-1], None, 2, "not valid UTF-16"),
        ("plain\n".encode("utf-16-le"), None, 1, "byte-order mark"),
        (b"PK\x03\x04abc", None, None, "zip archive"),
        (b"text", "klingon", None, "not a known encoding"),
        (b"text", "base64", None, "not a known encoding"),
    ],
)
def test_nothing_is_guessed(data, declared, line, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        decode(data, declared)
    assert caught.value.line == line


def test_a_character_that_an_encoding_lacks_is_reported_with_its_line():
    with pytest.raises(Refusal, match=r"line 2: .*U\+2027"):
        encode("好\n約翰‧史密斯\n", "big5hkscs")


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    (tmp_path / "big").write_bytes(b"a" * (2**20 + 1))
    with pytest.raises(Refusal, match="limit of 1 MB"):
        File.read(tmp_path / "big").decode()
