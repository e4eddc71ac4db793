// The argument of every implementation. Each reads the key in its native representation, so no
// conversion is timed.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct Query {
  const char *text;  // NUL-terminated, as some gperf modes require.
  size_t length;
  const void *string;  // The same text as a std::string.
  const void *dtypes;  // A std::vector<int32_t>.
  int64_t id;
};

#define EXPORT extern "C" __attribute__((visibility("default")))
// Inlines the implementation, so that each is timed as one call.
#define EXPORT_LOOKUP EXPORT __attribute__((flatten))
