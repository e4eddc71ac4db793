"""Reads enums, macro constants and X-macro lists from C and C++ files with libclang."""
