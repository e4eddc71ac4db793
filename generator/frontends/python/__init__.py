"""Reads enums and tables from Python source without executing it."""
