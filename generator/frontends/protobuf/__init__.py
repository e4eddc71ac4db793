"""Reads enums from .proto files and descriptor sets."""
