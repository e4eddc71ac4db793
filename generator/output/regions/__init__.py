"""Generated regions inside hand-written files."""
