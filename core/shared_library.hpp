#pragma once

#include <string>

#include <dlfcn.h>

#include "core/error.hpp"

namespace tutti {

/// A library that is loaded when it is first needed, and then stays.
class SharedLibrary {
 public:
  /// This and `symbol` throw Error for what is not there.
  explicit SharedLibrary(const char* file)
      : handle_{found(::dlopen(file, RTLD_LAZY | RTLD_LOCAL))} {}

  [[nodiscard]] void* symbol(const char* name) const { return found(::dlsym(handle_, name)); }

  template <typename Function>
  void bind(Function& function, const char* name) const {
    function = reinterpret_cast<Function>(symbol(name));
  }

 private:
  static void* found(void* address) {
    if (address == nullptr) throw unavailable(std::string{"cannot load "} + ::dlerror());
    return address;
  }

  void* handle_;
};

}  // namespace tutti

/// Declares a pointer to the C function `name` of `library`, under the same name.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared.
#define TUTTI_IMPORT(library, name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>((library).symbol(#name))
// NOLINTEND(bugprone-macro-parentheses)
