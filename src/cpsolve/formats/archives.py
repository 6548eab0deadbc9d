"""Unpack compressed input, refusing any that swells beyond reason before it is in memory."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from pathlib import PurePosixPath

from cpsolve.core.files import MAX_FILE_BYTES
from cpsolve.formats.request import Request

MAX_RATIO = 200
ALWAYS_ALLOWED = 256 << 20

_CHUNK = 1 << 22
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)


def decompressed(request: Request) -> bytes:
    """The content of a gzip, bzip2 or xz file, or any other file as it is."""
    data = request.data
    stream: io.BufferedIOBase
    if data.startswith(b"\x1f\x8b"):
        stream = gzip.GzipFile(fileobj=io.BytesIO(data))
    elif data.startswith(b"BZh") and data[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        stream = bz2.BZ2File(io.BytesIO(data))
    elif data.startswith(b"\xfd7zXZ\0"):
        stream = lzma.LZMAFile(io.BytesIO(data))  # noqa: SIM115 (it is in memory)
    else:
        return data
    whole = io.BytesIO()
    try:
        while whole.tell() <= _allowance(request) and (chunk := stream.read(_CHUNK)):
            request.budget.check()
            whole.write(chunk)
    except _DAMAGE as error:
        raise _damaged(request, error) from None
    _require_allowed(request, whole.tell())
    return whole.getvalue()


class Archive:
    """A zip file. Members are read by name, and never written out under their own paths."""

    def __init__(self, request: Request) -> None:
        self._request = request
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(request.data))
        except _DAMAGE as error:
            raise _damaged(request, error) from None
        # zipfile never yields more than a member declares.
        _require_allowed(request, sum(member.file_size for member in self._zip.infolist()))
        self.names = [
            name
            for name in self._zip.namelist()
            if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
        ]

    def read(self, name: str) -> bytes:
        try:
            return self._zip.read(name)
        except _DAMAGE as error:
            raise _damaged(self._request, error) from None


def _allowance(request: Request) -> int:
    return min(MAX_FILE_BYTES, max(ALWAYS_ALLOWED, MAX_RATIO * len(request.data)))


def _require_allowed(request: Request, size: int) -> None:
    if size > _allowance(request):
        raise request.error(
            f"it unpacks to more than {_allowance(request) >> 20:,} MB, the limit for a file of its "
            "size; if it is sound, unpack it first"
        )


def _damaged(request: Request, error: Exception) -> Exception:
    return request.error(f"it cannot be unpacked ({error}); fetch or compress it again")
