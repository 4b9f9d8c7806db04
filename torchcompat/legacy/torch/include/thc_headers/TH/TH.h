// The parts of TH that C++ extensions use: its checks and its BLAS.
#pragma once

#include <torchcompat/blas.h>

// TH.h brought these along.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace torchcompat {

inline std::string formatted(const char* format, ...) {
  char text[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof(text), format, arguments);
  va_end(arguments);
  return text;
}

}  // namespace torchcompat

#define THAssertMsg(condition, ...) \
  do { TORCH_CHECK(condition, torchcompat::formatted(__VA_ARGS__)); } while (0)
#define THAssert(condition) THAssertMsg(condition, "Assertion `%s' failed", #condition)
#define THError(...) THAssertMsg(false, __VA_ARGS__)
#define THArgCheck(condition, position, ...) \
  THAssertMsg(condition, "invalid argument %d: %s", position, torchcompat::formatted(__VA_ARGS__).c_str())
