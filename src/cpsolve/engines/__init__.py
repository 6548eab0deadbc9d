"""The only code that drives CP-SAT, python-constraint and numba."""
