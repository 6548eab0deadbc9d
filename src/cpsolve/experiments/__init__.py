"""Solvers by instances by seeds: plan, run, store and report."""
