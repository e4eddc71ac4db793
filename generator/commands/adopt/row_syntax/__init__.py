"""Finds the text of the rows of a table, and the style that regenerates it token for token."""
