// Calls each implementation through a pointer, so that it is not inlined into the timed loop.
#include <time.h>

#include <deque>
#include <string>
#include <vector>

#include "query.h"

namespace {

std::deque<std::string> strings;
std::deque<std::vector<int32_t>> dtype_lists;
std::vector<Query> queries;
volatile int64_t sink;
volatile size_t opaque_zero;

enum ResultType { kNumber, kCString, kString };
enum Caller { kIndependent, kDependent };

int64_t ToInteger(int number) { return number; }
int64_t ToInteger(const char *text) { return reinterpret_cast<intptr_t>(text); }
int64_t ToInteger(const std::string &text) { return static_cast<int64_t>(text.size()); }

std::string ToString(int number) { return std::to_string(number); }
std::string ToString(const char *text) { return text ? text : ""; }
std::string ToString(const std::string &text) { return text; }

// Thread CPU time excludes the time that other processes run on the core.
double GetThreadNanoseconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

template <class Action>
auto CallWithTypedPointer(ResultType result, void *lookup, Action action) {
  if (result == kNumber) return action(reinterpret_cast<int (*)(const Query &)>(lookup));
  if (result == kCString) return action(reinterpret_cast<const char *(*)(const Query &)>(lookup));
  return action(reinterpret_cast<std::string (*)(const Query &)>(lookup));
}

}  // namespace

EXPORT void clear_queries() {
  queries.clear();
  strings.clear();
  dtype_lists.clear();
}

EXPORT void add_query(const char *text, const int32_t *dtypes, size_t count, int64_t id) {
  const std::string &string = strings.emplace_back(text);
  const auto &dtype_list = dtype_lists.emplace_back(dtypes, dtypes + count);
  queries.push_back({string.c_str(), string.size(), &string, &dtype_list, id});
}

EXPORT const char *evaluate_query(ResultType result, void *lookup, size_t query) {
  static std::string text;
  text = CallWithTypedPointer(result, lookup,
                              [&](auto call) { return ToString(call(queries[query])); });
  return text.c_str();
}

// Returns nanoseconds per call. `order` lists `count` indexes into `queries`.
EXPORT double measure_calls(ResultType result, void *lookup, Caller caller,
                            const uint16_t *order, size_t count) {
  return CallWithTypedPointer(result, lookup, [=](auto call) {
    const Query *query_data = queries.data();
    const size_t zero = opaque_zero;
    int64_t sum = 0;
    const double start = GetThreadNanoseconds();
    if (caller == kIndependent) {
      for (size_t i = 0; i < count; ++i) sum += ToInteger(call(query_data[order[i]]));
    } else {
      for (size_t i = 0; i < count; ++i) sum = ToInteger(call(query_data[order[i] + (sum & zero)]));
    }
    sink = sum;
    return (GetThreadNanoseconds() - start) / count;
  });
}
