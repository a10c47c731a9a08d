#pragma once

#include <clocale>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/archive/rules.hpp"

struct archive;

namespace tutti {

/// Reads an archive's entries in order, within the limits, with their names in UTF-8 whatever the
/// locale. The names are as the archive gives them: not to be trusted.
class ArchiveReader {
 public:
  /// `bytes` must outlive the reader.
  explicit ArchiveReader(std::string_view bytes);

  [[nodiscard]] std::optional<ArchiveEntry> next();

  /// Writes the entry that next() gave last as `file`, which must not exist.
  void extract(const ArchiveEntry& entry, const Path& file);

 private:
  /// libarchive converts names to the thread's locale, which is UTF-8 while this lives.
  class Utf8Locale {
   public:
    Utf8Locale();
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale();

   private:
    locale_t previous_;
  };

  void open(const char* zip_charset);
  [[nodiscard]] bool all_names_convert();
  [[noreturn]] void fail() const;

  Utf8Locale locale_;
  std::string_view bytes_;
  std::string type_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::size_t entry_count_ = 0;
  std::uint64_t total_size_ = 0;
};

}  // namespace tutti
