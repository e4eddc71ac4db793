// A user-defined interface.
#include <string>

struct Backend {
  virtual ~Backend() = default;
  virtual bool Supports(const std::string& op) const = 0;
  virtual int Size() const = 0;
};
