from names import Word

assert list(Word) == list(range(22))
assert Word.__doc__ == 'Contains */, """, {{ x }} and ??/'
