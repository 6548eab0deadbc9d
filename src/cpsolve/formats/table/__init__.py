"""Tables: a border on each row, under any usual separator, title and header."""
