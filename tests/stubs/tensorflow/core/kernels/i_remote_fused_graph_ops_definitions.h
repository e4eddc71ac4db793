// Stub of TensorFlow's interface, which is not copyable.
#pragma once

#include "tensorflow/core/framework/types.h"

namespace tensorflow {
struct IRemoteFusedGraphOpsDefinitions {
  static constexpr int INVALID_OP_ID = -1;
  IRemoteFusedGraphOpsDefinitions() = default;
  IRemoteFusedGraphOpsDefinitions(const IRemoteFusedGraphOpsDefinitions&) = delete;
  virtual ~IRemoteFusedGraphOpsDefinitions() = default;
  virtual int GetTotalOpsCount() const = 0;
  virtual int GetOpIdFor(const string&, const DataTypeVector&) const = 0;
};
}  // namespace tensorflow
