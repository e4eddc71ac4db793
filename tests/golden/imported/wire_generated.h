// Stub of flatc's output.
#include <stdint.h>

namespace wire {
enum Type : int8_t { Type_BOOL, Type_FLOAT, Type_HALF, Type_MIN = Type_BOOL, Type_MAX = Type_HALF };
}
