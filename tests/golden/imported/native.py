from vendor import VendorType

assert set(VendorType.__members__) == {"Half", "Float", "Single", "Bool"}
assert VendorType.__doc__ == "The type of a tensor."
