// Prints call results as JSON. Valid as C and as C++. Each macro evaluates its argument once.
#ifndef PRINT_JSON_H_
#define PRINT_JSON_H_

#include <stdio.h>
#include <string.h>

#define PRINT_NULL() printf("null")
#define PRINT_BOOL(value) printf("%s", (value) ? "true" : "false")
#define PRINT_FLOAT(value) printf("%.17e", (double)(value))

static inline void print_bytes(const char *text, size_t length) {
  putchar('"');
  for (size_t i = 0; i < length; ++i) {
    const unsigned char byte = (unsigned char)text[i];
    printf(byte < 0x20 || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
  }
  putchar('"');
}

static inline void print_string(const char *text) {
  if (text) print_bytes(text, strlen(text));
  else PRINT_NULL();
}
#define PRINT_STRING(value) print_string(value)

#ifdef __cplusplus
template <class String>
void print_string(const String &text) { print_bytes(text.data(), text.size()); }
#endif

// `is_positive` tells a large unsigned value from a negative one.
static inline void print_integer(int is_positive, unsigned long long bits) {
  if (is_positive) printf("%llu", bits);
  else printf("%lld", (long long)bits);
}
#define PRINT_INTEGER(value)                                                      \
  do {                                                                            \
    __typeof__(value) integer = (value);                                          \
    print_integer((double)integer > 0, (unsigned long long)integer);              \
  } while (0)

#endif
