#include "plugins/sdk/stamp_reader.hpp"

#include <cstddef>
#include <cstring>
#include <optional>

#include <link.h>

namespace tutti {
namespace {

using FileHeader = ElfW(Ehdr);
using SegmentHeader = ElfW(Phdr);

std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw invalid("the file is cut short or damaged");
  }
  return bytes.substr(offset, size);
}

template <typename Record>
Record record_at(std::string_view bytes, std::size_t offset) {
  Record record;
  std::memcpy(&record, slice(bytes, offset, sizeof record).data(), sizeof record);
  return record;
}

std::optional<PluginStamp> find_stamp(std::string_view notes) {
  static constexpr PluginStamp model;
  const std::string_view heading{reinterpret_cast<const char*>(&model),
                                 offsetof(PluginStamp, major_version)};
  const std::size_t offset = notes.find(heading);
  if (offset == std::string_view::npos) return std::nullopt;
  return record_at<PluginStamp>(notes, offset);
}

}  // namespace

PluginStamp read_stamp(std::string_view file) {
  if (!file.starts_with(ELFMAG)) throw invalid("it is not a shared object");
  const auto header = record_at<FileHeader>(file, 0);
  if (header.e_type != ET_DYN || header.e_phentsize != sizeof(SegmentHeader)) {
    throw invalid("it is not a shared object for this kind of machine");
  }

  std::optional<PluginStamp> stamp;
  for (std::size_t index = 0; index < header.e_phnum; ++index) {
    const auto segment =
        record_at<SegmentHeader>(file, header.e_phoff + index * sizeof(SegmentHeader));
    // Every segment is checked: dlopen meets a missing one with SIGBUS.
    const std::string_view content = slice(file, segment.p_offset, segment.p_filesz);
    if (segment.p_type == PT_NOTE && !stamp) stamp = find_stamp(content);
  }
  if (!stamp) throw invalid("it is not a Tutti plugin: its source lacks TUTTI_PLUGIN(...)");
  return *stamp;
}

}  // namespace tutti
