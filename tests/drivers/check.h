// Assertions for hand-written test programs. Valid as C and as C++.
#ifndef CHECK_H_
#define CHECK_H_

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                           \
  do {                                                             \
    if (!(condition)) {                                            \
      fprintf(stderr, "line %d: %s\n", __LINE__, #condition);      \
      exit(1);                                                     \
    }                                                              \
  } while (0)
#define WITH_LENGTH(literal) literal, sizeof literal - 1
#define STRINGS_EQUAL(a, b) (strcmp(a, b) == 0)

#endif
