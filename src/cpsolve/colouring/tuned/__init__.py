"""The parts of `auto`. Each can be run and tested alone."""
