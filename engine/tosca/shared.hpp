#pragma once

#include <memory>

namespace tutti::tosca {

/// A value that its copies share until one of them edits it. Not for use across threads.
template <typename T>
class Shared {
 public:
  [[nodiscard]] const T& operator*() const {
    static const T empty;
    return value_ ? *value_ : empty;
  }
  [[nodiscard]] const T* operator->() const { return &**this; }

  [[nodiscard]] T& edit() {
    if (value_.use_count() != 1) value_ = std::make_shared<T>(**this);
    return *value_;
  }

 private:
  std::shared_ptr<T> value_;
};

}  // namespace tutti::tosca
