#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "api/http/message.hpp"
#include "core/file_descriptor.hpp"
#include "core/files.hpp"

namespace tutti::http {

/// Collects a body: in memory while it is small, then in a file that has no name. Throws Error if
/// the disk fails.
class Spool {
 public:
  /// `folder` must outlive this.
  Spool(const Path& folder, std::size_t memory_limit)
      : folder_{folder}, memory_limit_{memory_limit} {}

  void append(std::string_view bytes);
  [[nodiscard]] Body finish();

 private:
  void flush();

  const Path& folder_;
  std::size_t memory_limit_;
  std::string pending_;
  FileDescriptor file_;
  std::size_t file_size_ = 0;
};

}  // namespace tutti::http
