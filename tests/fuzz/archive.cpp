// Any bytes are either refused as invalid, or unpacked wholly inside their folder.

#include "engine/archive/archive.hpp"

#include <numeric>

#include <fmt/format.h>

#include "core/error.hpp"
#include "tests/fuzz/target.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

/// Without this, nearly every mutation of a tar header would end at its checksum.
std::string with_tar_checksums(std::string bytes) {
  constexpr std::size_t block = 512;
  constexpr std::size_t checksum = 148;
  constexpr std::size_t magic = 257;
  for (std::size_t start = 0; start + block <= bytes.size(); start += block) {
    if (bytes.compare(start + magic, 5, "ustar") != 0) continue;
    bytes.replace(start + checksum, 8, 8, ' ');
    const auto* const header = reinterpret_cast<const unsigned char*>(&bytes[start]);
    bytes.replace(start + checksum, 6,
                  fmt::format("{:06o}", std::accumulate(header, header + block, 0U)));
  }
  return bytes;
}

}  // namespace

void fuzz(std::string_view bytes) {
  const TemporaryFolder scratch;
  const Path root = scratch.path() / "root";
  fs::create_directory(root);
  try {
    unpack_archive(with_tar_checksums(std::string{bytes}), root);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::invalid) throw;
  }

  require(std::distance(fs::directory_iterator{scratch.path()}, {}) == 1, "nothing lands outside");
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator{root}) {
    std::error_code dangling;
    const Path target = fs::canonical(entry, dangling);
    require(dangling || resolve_inside(root, target), "no link leads outside");
  }
}

}  // namespace tutti
