from rows import DataType, has_nn_op, nn_op

# `dtypes` accepts any sequence and is optional.
assert nn_op("Add", (DataType.INT32, DataType.INT32)) == 90
assert has_nn_op("Add") and not has_nn_op("Div")
