"""The commands, and the command line interface over them."""
