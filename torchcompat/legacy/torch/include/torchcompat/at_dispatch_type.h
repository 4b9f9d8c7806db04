// Lets the AT_DISPATCH macros take `x.type()`. This is read before the extension's first line.
#pragma once
#ifdef __cplusplus

namespace detail {

// The macros call this. As a template it needs no header, and yields to an overload that the extension has added.
template <typename Type>
auto scalar_type(const Type& type) -> decltype(type.scalarType()) {
  return type.scalarType();
}

}  // namespace detail

#define AT_DISPATCH_ALL_TYPES_AND_HALF(...) AT_DISPATCH_ALL_TYPES_AND(at::ScalarType::Half, __VA_ARGS__)

#endif
