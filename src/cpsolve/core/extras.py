"""Optional parts of the installation."""

from importlib.util import find_spec

from cpsolve.core.errors import InputError


def require_geo(file: str | None = None) -> None:
    if not all(find_spec(module) for module in ("shapely", "pyogrio", "pyproj")):
        raise InputError(
            'polygons need the geo extra; in cpsolve\'s folder, run: pip install ".[geo]" '
            "(or anywhere: pip install shapely pyogrio pyproj)",
            file,
        )
