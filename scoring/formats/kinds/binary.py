"""Archives, documents, images and data formats, known by their bytes and never by their names."""

import io
import re
import zipfile

from scoring.formats.kinds import advice
from scoring.formats.kinds.advice import Kind
from scoring.messages import gettext_noop

ZIP = Kind(gettext_noop("The file is a zip archive."), advice.UNPACK)
TAR = Kind(gettext_noop("The file is a tar archive."), advice.UNPACK)
GZIP = Kind(gettext_noop("The file is a gzip archive."), advice.UNPACK)
BZIP2 = Kind(gettext_noop("The file is a bzip2 archive."), advice.UNPACK)
XZ = Kind(gettext_noop("The file is an xz archive."), advice.UNPACK)
SPREADSHEET = Kind(gettext_noop("The file is a spreadsheet."), advice.SAVE_SHEET)
DOCUMENT = Kind(gettext_noop("The file is a word processor's document."), advice.SAVE_TEXT)
OFFICE = Kind(gettext_noop("The file is an Office document."), advice.USE_ORIGINAL)
IMAGE = Kind(gettext_noop("The file is an image."), advice.USE_ORIGINAL)
NUMPY = Kind(gettext_noop("The file holds NumPy arrays."), advice.WRITE_VALUES)
PYTORCH = Kind(gettext_noop("The file holds PyTorch data."), advice.WRITE_VALUES)

# A signature of ordinary letters goes on to a byte that no text has, so "BMW" and "PAR1" stay text.
SIGNATURES = {
    rb"PK\x03\x04|PK\x05\x06": ZIP,
    rb"(?=.{0,256}\x00).{257}ustar[\x00 ]": TAR,
    rb"\x1f\x8b": GZIP,
    rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)": BZIP2,
    rb"\xfd7zXZ\x00": XZ,
    rb"7z\xbc\xaf\x27\x1c": Kind(gettext_noop("The file is a 7z archive."), advice.REPACK),
    rb"Rar!\x1a": Kind(gettext_noop("The file is a RAR archive."), advice.REPACK),
    rb"\x28\xb5\x2f\xfd": Kind(gettext_noop("The file is a Zstandard archive."), advice.REPACK),
    rb"\x04\x22\x4d\x18": Kind(gettext_noop("The file is an LZ4 archive."), advice.REPACK),
    rb"\xd0\xcf\x11\xe0": OFFICE,
    rb"%PDF-\d\.\d *(?:[\r\n%]|\Z)": Kind(gettext_noop("The file is a PDF document."), advice.USE_ORIGINAL),
    rb"\{\\rtf1? ?[\\{\r\n]": Kind(gettext_noop("The file is a rich-text document."), advice.SAVE_TEXT),
    rb"PAR1[\x00\x15]": Kind(gettext_noop("The file is a Parquet table."), advice.EXPORT_TABLE),
    # The last is the stream format, in which Hugging Face's datasets are saved.
    rb"ARROW1\x00|FEA1.{0,256}\x00|\xff{4}..\x00\x00": Kind(
        gettext_noop("The file is an Arrow or Feather table."), advice.EXPORT_TABLE
    ),
    rb"SQLite format 3\x00": Kind(gettext_noop("The file is an SQLite database."), advice.EXPORT_TABLE),
    rb"\x93NUMPY[\x01-\x03]": NUMPY,
    rb"\x80[\x02-\x05]": Kind(gettext_noop("The file is a Python pickle."), advice.WRITE_VALUES),
    rb"\x89HDF\r\n\x1a\n": Kind(gettext_noop("The file holds HDF5 data."), advice.WRITE_VALUES),
    rb'.{4}\x00{4}\{"': Kind(gettext_noop("The file holds a model's tensors."), advice.WRITE_VALUES),
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a.{0,1024}\x00|BM.{4}\x00{4}|II\*\x00|MM\x00\*": IMAGE,
    rb"RIFF.{4}WEBPVP8|\x00{3}.ftyp(?:hei[cx]|mif1|avif)": IMAGE,
    rb"\x00\x05\x16\x07": Kind(
        gettext_noop("The file holds macOS's notes on another file."), advice.USE_ORIGINAL
    ),
}
_ANY_SIGNATURE = re.compile(b"|".join(SIGNATURES), re.DOTALL)

ZIP_ENTRY = b"PK\x01\x02"  # Each entry of a zip's directory begins so.
MOST_PARTS = 10_000  # No document has more, and a longer directory is slow to read.


def kind_of(data: bytes) -> Kind | None:
    """None if the bytes may be text."""
    if not _ANY_SIGNATURE.match(data):
        return None
    kind = next(kind for signature, kind in SIGNATURES.items() if re.match(signature, data, re.DOTALL))
    if kind == ZIP:
        return _kind_of_zip(data)
    if kind == OFFICE:
        return _kind_of_old_office_file(data)
    return kind


def _kind_of_zip(data: bytes) -> Kind:
    """The directory decides, since a part's name could also come from a document that is packed inside."""
    names = _names_in_zip(data)
    if "[Content_Types].xml" in names:
        folders = {name.partition("/")[0] for name in names}
        if "xl" in folders:
            return SPREADSHEET
        return DOCUMENT if "word" in folders else OFFICE
    if {"mimetype", "content.xml"} <= names:
        # OpenDocument stores its media type uncompressed.
        if b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet" in data:
            return SPREADSHEET
        return DOCUMENT if b"mimetypeapplication/vnd.oasis.opendocument.text" in data else OFFICE
    if "Index/Document.iwa" in names:  # Apple's Numbers, Pages or Keynote.
        return OFFICE
    if names and all(name.endswith(".npy") and "/" not in name for name in names):
        return NUMPY
    if any(name.endswith("/data.pkl") and name.replace("data.pkl", "version") in names for name in names):
        return PYTORCH
    return ZIP


def _names_in_zip(data: bytes) -> set[str]:
    if data.count(ZIP_ENTRY) > MOST_PARTS:
        return set()
    try:
        return set(zipfile.ZipFile(io.BytesIO(data)).namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return set()


def _kind_of_old_office_file(data: bytes) -> Kind:
    """The formats before 2007 share a container, which names its streams in UTF-16."""
    if "WordDocument".encode("utf-16-le") in data:
        return DOCUMENT
    return SPREADSHEET if "Workbook".encode("utf-16-le") in data else OFFICE
