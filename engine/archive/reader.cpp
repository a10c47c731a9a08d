#include "engine/archive/reader.hpp"

#include <algorithm>
#include <cerrno>
#include <new>

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/file_descriptor.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "engine/archive/archive.hpp"

namespace tutti {
namespace {

constexpr std::string_view subject = "the archive";

bool has_at(std::string_view bytes, std::size_t offset, std::string_view magic) {
  return bytes.size() >= offset && bytes.substr(offset).starts_with(magic);
}

std::string checked_type(std::string_view bytes) {
  check_archive_size(bytes.size(), subject);
  if (auto type = archive_type(bytes)) return *std::move(type);
  throw invalid("the blueprint is not a zip, tar, tar.gz or tar.bz2 archive");
}

ArchiveEntry::Kind kind_of(archive_entry* header) {
  if (archive_entry_hardlink(header) != nullptr) return ArchiveEntry::Kind::hard_link;
  switch (archive_entry_filetype(header)) {
    case AE_IFREG:
      return ArchiveEntry::Kind::file;
    case AE_IFDIR:
      return ArchiveEntry::Kind::folder;
    case AE_IFLNK:
      return ArchiveEntry::Kind::symbolic_link;
    default:
      return ArchiveEntry::Kind::special;
  }
}

ArchiveEntry to_entry(archive_entry* header) {
  const char* name = archive_entry_pathname(header);
  if (name == nullptr) throw invalid("the archive holds a name in an unknown encoding");
  if (archive_entry_is_encrypted(header) != 0) {
    throw invalid(fmt::format("the archive's entry '{}' is protected by a password",
                              to_printable_utf8(name)));
  }
  const char* target = archive_entry_hardlink(header);
  if (target == nullptr) target = archive_entry_symlink(header);
  return {.kind = kind_of(header),
          .name = name,
          .target = target != nullptr ? target : "",
          .size = static_cast<std::uint64_t>(archive_entry_size(header)),
          .executable = (archive_entry_perm(header) & 0111) != 0};
}

}  // namespace

std::optional<std::string> archive_type(std::string_view bytes) {
  if (has_at(bytes, 0, "PK\3\4") || has_at(bytes, 0, "PK\5\6")) return "zip";
  if (has_at(bytes, 0, "\x1f\x8b")) return "tar.gz";
  if (has_at(bytes, 0, "BZh") && has_at(bytes, 4, "1AY&SY")) return "tar.bz2";
  // With the NUL, which no text file has.
  using namespace std::string_view_literals;
  if (has_at(bytes, 257, "ustar\0"sv) || has_at(bytes, 257, "ustar  \0"sv)) return "tar";
  return std::nullopt;
}

ArchiveReader::Utf8Locale::Utf8Locale() {
  // Null on a system without it, which makes uselocale change nothing.
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  previous_ = ::uselocale(utf8);
}

ArchiveReader::Utf8Locale::~Utf8Locale() {
  ::uselocale(previous_);
}

ArchiveReader::ArchiveReader(std::string_view bytes)
    : bytes_{bytes}, type_{checked_type(bytes)}, archive_{nullptr, archive_read_free} {
  // A zip need not say how its names are encoded: macOS writes UTF-8, Windows the DOS code page.
  open("UTF-8");
  if (type_ == "zip") open(all_names_convert() ? "UTF-8" : "CP437");
}

void ArchiveReader::open(const char* zip_charset) {
  archive_.reset(archive_read_new());
  archive* const input = archive_.get();
  if (input == nullptr) throw std::bad_alloc{};
  if (type_ == "zip") {
    // Only the central directory, at the end, knows run bits and links.
    archive_read_support_format_zip_seekable(input);
    archive_read_set_format_option(input, "zip", "hdrcharset", zip_charset);
  } else {
    archive_read_support_format_tar(input);
  }
  // Named rather than detected, because detection would unwrap one compressed layer after another.
  if (type_ == "tar.gz") archive_read_append_filter(input, ARCHIVE_FILTER_GZIP);
  if (type_ == "tar.bz2") archive_read_append_filter(input, ARCHIVE_FILTER_BZIP2);
  if (archive_read_open_memory(input, bytes_.data(), bytes_.size()) != ARCHIVE_OK) fail();
}

bool ArchiveReader::all_names_convert() {
  archive_entry* header = nullptr;
  for (std::size_t count = 1;; ++count) {
    const int status = archive_read_next_header(archive_.get(), &header);
    if (status != ARCHIVE_OK) return status != ARCHIVE_WARN;
    check_entry_count(count, subject);
  }
}

std::optional<ArchiveEntry> ArchiveReader::next() {
  archive_entry* header = nullptr;
  const int status = archive_read_next_header(archive_.get(), &header);
  if (status == ARCHIVE_EOF) return std::nullopt;
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();

  ArchiveEntry entry = to_entry(header);
  check_entry_count(++entry_count_, subject);
  check_unpacked_size(entry.size, subject);  // Alone first, so that the sum cannot overflow.
  check_unpacked_size(total_size_ += entry.size, subject);
  // A tar's headers can be made as large as its files.
  check_unpacked_size(static_cast<std::uint64_t>(archive_filter_bytes(archive_.get(), 0)), subject);
  return entry;
}

void ArchiveReader::extract(const ArchiveEntry& entry, const Path& file) {
  const FileDescriptor output{
      ::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, entry.mode())};
  if (!output || ::ftruncate(output.get(), static_cast<off_t>(entry.size)) != 0) {
    throw system_failure("create " + file.string());
  }
  const void* block = nullptr;
  std::size_t size = 0;
  la_int64_t offset = 0;
  std::uint64_t total = 0;
  while (true) {
    const int status = archive_read_data_block(archive_.get(), &block, &size, &offset);
    if (status == ARCHIVE_EOF) return;
    if (status != ARCHIVE_OK) fail();
    total += size;
    if (offset < 0 || std::max(total, static_cast<std::uint64_t>(offset) + size) > entry.size) {
      throw invalid(fmt::format("the archive's entry '{}' is larger than its header says",
                                to_printable_utf8(entry.name.native())));
    }
    errno = ENOSPC;  // What a short write means, though it does not say so.
    if (::pwrite(output.get(), block, size, offset) != static_cast<ssize_t>(size)) {
      throw system_failure("write " + file.string());
    }
  }
}

void ArchiveReader::fail() const {
  const char* cause = archive_error_string(archive_.get());
  throw invalid(fmt::format("the {} archive is damaged or incomplete: {}", type_,
                            to_printable_utf8(trim(cause != nullptr ? cause : "unknown cause"))));
}

}  // namespace tutti
