// Stub of TensorFlow's header: only the names that the generated class uses.
#pragma once

#include <string>
#include <vector>

namespace tensorflow {
using std::string;
enum DataType { DT_FLOAT = 1, DT_INT32 = 3 };
using DataTypeVector = std::vector<DataType>;
}  // namespace tensorflow
