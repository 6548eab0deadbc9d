"""From a folder of results to tables, plots and one page."""
