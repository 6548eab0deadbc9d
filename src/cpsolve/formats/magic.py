"""The first bytes of the binary formats."""

ZIP = b"PK\x03\x04"
SHAPEFILE = b"\0\0\x27\x0a"
GEOPACKAGE = b"SQLite format 3\0"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
