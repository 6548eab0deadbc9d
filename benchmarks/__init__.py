"""Speed and memory, measured beside peers. Run each with `python -m benchmarks.NAME`."""
