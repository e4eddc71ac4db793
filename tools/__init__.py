"""Scripts and helpers for development."""
