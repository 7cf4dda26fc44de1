import bz2
import gzip
import struct
import tarfile
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import File, Refusal
from scoring.formats.kinds import packed
from tests.archives import tar, zip_of

pytestmark = pytest.mark.no_database

MB = 2**20
ZEROS = bytes(64 * MB)


def unpack(*archives):
    files = [File("runs", data) for data in archives]
    return {file.name: file.data for file in packed.unpack(files, packed.Budget(2 * MB, 10, MB))}


def understated(archive):
    """The zip with a directory that claims ten bytes for its file."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", 10) + archive[at + 4 :]


def zip_link():
    info = zipfile.ZipInfo("run.txt")
    info.external_attr = 0o120777 << 16
    return zip_of({info: "/etc/passwd"})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zip_of({"a": ZEROS}), "larger than the limit of 2 MB"),
        (lambda: zip_of({name: bytes(MB) for name in "abc"}), "larger than the limit of 2 MB"),
        (lambda: zip_of({"a": bytes(MB + 1)}), "limit of 1 MB a file"),
        (lambda: understated(zip_of({"a": ZEROS})), "damaged"),
        (lambda: understated(zip_of({"a": ZEROS}, zipfile.ZIP_BZIP2)), "unusual compression"),
        (lambda: tar({"a": ZEROS}, "gz"), "larger than the limit of 2 MB"),
        (lambda: tar({".hidden": ZEROS, "a": "x"}, "bz2"), "larger than the limit of 2 MB"),
        (lambda: tar({"a" * 16 * MB: "x"}, "gz"), "larger than the limit of 2 MB"),
        (lambda: gzip.compress(ZEROS), "larger than the limit of 2 MB"),
        (lambda: zip_of(dict.fromkeys(map(str, range(11)), "x")), "more files than the limit of 10"),
        (
            lambda: zip_of(dict.fromkeys((f".{number}" for number in range(5000)), "")),
            "more files than the limit",
        ),
        (
            lambda: tar(dict.fromkeys((f".{number}" for number in range(500)), ""), "gz"),
            "more files than the limit",
        ),
    ],
    ids=range(12),
)
def test_an_archive_that_is_too_large_is_refused_without_being_unpacked(make, cause):
    archive = make()
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=cause):
            unpack(archive)
        assert tracemalloc.get_traced_memory()[1] < 12 * MB
    finally:
        tracemalloc.stop()


def test_the_limit_holds_for_all_archives_of_an_upload_together():
    with pytest.raises(Refusal, match="larger than the limit of 2 MB"):
        unpack(*[zip_of({"a": bytes(MB)})] * 3)


@pytest.mark.parametrize("pack", [zip_of, tar])
@pytest.mark.parametrize(
    "path", ["../a", "x/../../a", "/etc/a", "..\\a", "C:\\a", "C:a", "\\\\host\\a", "../.a"]
)
def test_a_path_that_leaves_the_folder_refuses_the_whole_archive(pack, path):
    with pytest.raises(Refusal, match="leaves the archive's folder"):
        unpack(pack({"good.txt": "x", path: "x"}))


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (tar({"a": ""}, type=tarfile.SYMTYPE, linkname="/etc/passwd"), "is a link"),
        (tar({"a": ""}, type=tarfile.LNKTYPE, linkname="../b"), "is a link"),
        (zip_link(), "is a link"),
        (zip_of({"a": "x", "./a": "y"}), "holds “a” twice"),
        (zip_of({}), "holds no file"),
        (zip_of({"__MACOSX/a": "x"}), "holds no file"),
        (zip_of({"a": "x" * 999})[:-30], "damaged or incomplete"),
        (tar({"a": "x" * 9999})[:5000], "damaged or incomplete"),
        (tar({"a": "x", "b": "y"})[:1300], "damaged or incomplete"),
        (tar({"a": "x" * 9999}, "gz")[:-30], "damaged or incomplete"),
        (zip_of({"a": "x"}).replace(b"\x14\x00\x00\x00\x08", b"\x14\x00\x01\x00\x08"), "has a password"),
    ],
    ids=range(11),
)
def test_a_bad_archive_names_its_fault(archive, cause):
    with pytest.raises(Refusal, match=f"^runs: .*{cause}"):
        unpack(archive)


def test_a_zip_may_hold_an_office_document():
    document = zip_of({"[Content_Types].xml": "<x/>"})
    assert unpack(zip_of({"guide.docx": document}, zipfile.ZIP_STORED)) == {"guide.docx": document}


def test_a_lone_compressed_file_and_text_that_resembles_an_archive():
    assert unpack(bz2.compress(b"run")) == {"runs": b"run"}
    for text in (b"BZh91 is a name\n", b"x" * 257 + b"ustar  \n"):
        assert unpack(text) == {"runs": text}


SAMPLE = {"a.txt": b"one run", "b/c.txt": b"another"}
CHANGES = st.lists(st.tuples(st.integers(0, 1100), st.integers(0, 255)), max_size=4)


@given(st.sampled_from([zip_of(SAMPLE), tar(SAMPLE, "gz"), tar(SAMPLE, "xz")]), CHANGES)
def test_damage_gives_a_refusal_or_the_right_bytes(whole, changes):
    archive = bytearray(whole)
    for at, byte in changes:
        archive[at % len(archive)] = byte
    with suppress(Refusal):
        assert sorted(unpack(bytes(archive)).values()) in ([b"another", b"one run"], [archive])
