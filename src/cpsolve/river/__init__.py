"""River crossings."""
