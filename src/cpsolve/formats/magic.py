"""How the binary formats are known: by their first bytes, and by their names."""

from pathlib import Path

ZIP = b"PK\x03\x04"
SHAPEFILE = b"\0\0\x27\x0a"
GEOPACKAGE = b"SQLite format 3\0"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"

PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
SHAPEFILE_COMPANIONS = (".shx", ".dbf", ".prj", ".cpg")


def shapefile_companions(path: Path) -> dict[str, Path]:
    """The files that exist beside a .shp, by their suffixes in lower case."""
    return {
        suffix: file
        for suffix in SHAPEFILE_COMPANIONS
        for file in (path.with_suffix(suffix), path.with_suffix(suffix.upper()))
        if file.is_file()
    }
