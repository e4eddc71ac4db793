"""Rendering, checksums, the manifest, the lock and atomic writes."""
