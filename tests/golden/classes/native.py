from kernels import Kernels

assert Kernels.get() is Kernels.get()
instance = Kernels()
instance.ops["Sum"] = "Add_f"
assert instance.has("Sum") and instance.input_count(instance.kernel("Sum")) == 2
assert not Kernels().has("Sum")
