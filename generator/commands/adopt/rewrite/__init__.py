"""Replaces the rows of hand-written tables with regions."""
