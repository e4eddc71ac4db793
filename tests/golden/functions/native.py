import ops
import user

# Each miss invoked the callback exactly once.
assert user.missed_keys == [77, 9, 9, 78]
try:
    message = str(ops.exact_kernel(ops.Op.RELU6))
except KeyError as error:
    message = str(error)
assert message == "<Op.RELU6: 2>"
