"""Minimum map colouring."""
