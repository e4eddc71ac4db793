"""Index structures that map a key to its row number. They are independent of any language."""
