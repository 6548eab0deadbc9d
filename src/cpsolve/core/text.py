"""Turn the bytes of a text file, in whatever encoding, into UTF-8."""

import codecs
import re
from collections.abc import Callable
from typing import Any

from cpsolve.core.errors import InputError
from cpsolve.core.files import PathLike, display_name, read_bytes

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LEGACY = [f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949, 850)]
_LEGACY += ["koi8_r", "gb18030", "big5", "mac_roman"]
_WESTERN = set("àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþßœºª°«»·€\xa0\u2013\u2014\u2018\u2019\u201c\u201d")
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")
_SAMPLE = 1 << 16
_MAX_TOML_BYTES = 1 << 20


def as_utf8(data: bytes, name: str, encoding: str | None, warn: Callable[[str], None]) -> bytes:
    """`warn` hears of an encoding that had to be guessed."""
    encoding = encoding or _evident_encoding(data)
    if encoding is None:
        if b"\0" in data or len(_BINARY.findall(data[:_SAMPLE])) > 2 + len(data[:_SAMPLE]) // 100:
            raise InputError(
                "this is not a text file, nor a binary format that is read here; "
                "save it as text (of a shapefile, name the .shp)",
                name,
            )
        if not _is_utf8(data):
            encoding = _guess(data)
            try:
                data.decode(encoding)
            except UnicodeDecodeError:
                encoding = "latin-1"  # the guess was made on a sample; this one reads any byte
            warn(
                f"the file is not UTF-8, and was read as {encoding}; if names look wrong, "
                "give --encoding"
            )
    if encoding is not None:
        data = _recoded(data, name, encoding)
        if b"\0" in data:
            raise InputError(f"this is not text in {encoding}; give the right --encoding", name)
    # DOS ends a file with Ctrl-Z.
    return data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")


def read_toml(path: PathLike, warn: Callable[[str], None]) -> dict[str, Any]:
    import tomllib  # late, to shorten the start of the commands that read none

    text = read_text(path, _MAX_TOML_BYTES, warn)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at line (\d+).*", str(error))
        cause = f"this is not valid TOML: {str(error).removesuffix(place[0] if place else '')}"
        raise InputError(cause, display_name(path), int(place[1]) if place else None) from None


def read_text(path: PathLike, limit: int, warn: Callable[[str], None]) -> str:
    """A small text file, or standard input, with line feeds for its line ends."""
    data = as_utf8(read_bytes(path, limit), display_name(path), None, warn)
    return with_plain_newlines(data).decode()


def with_plain_newlines(data: bytes) -> bytes:
    """Make each lone carriage return a line feed. One before a line feed is only white space."""
    if b"\r" in data and data.count(b"\r") != data.count(b"\r\n"):
        return re.sub(rb"\r+\n|\r", b"\n", data)
    return data


def _recoded(data: bytes, name: str, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(f"this is not {encoding}; give the right --encoding", name, line) from None
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, latin-1 or cp1251") from None


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Unmarked UTF-16 shows by its zero bytes, which fall on one side of each pair.
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > 4 * min(even, odd):
        encoding = "utf-16-be" if even > odd else "utf-16-le"
        sample = data[:_SAMPLE].decode(encoding, "replace")
        if sum(map(str.isascii, sample)) > len(sample) // 20 and "\ufffd" not in sample[:-1]:
            return encoding
    return None


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _guess(data: bytes) -> str:
    sample = b"\n".join([line for line in data.splitlines() if not line.isascii()][:1000])
    # A few accents among plain letters are too little for the detector, and are mostly Western.
    accents = [a.lower() for a in sample.decode("cp1252", "replace") if not a.isascii()]
    western = sum(accent in _WESTERN for accent in accents) > 0.85 * len(accents)
    if western and "\ufffd" not in accents and not re.search(rb"[\x80-\xff]{3}", sample):
        return "cp1252"

    import charset_normalizer

    best = charset_normalizer.from_bytes(sample, cp_isolation=_LEGACY).best()
    return best.encoding if best else "latin-1"
