#include "core/files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/file_descriptor.hpp"
#include "core/random.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

FileDescriptor open_file(const Path& path, int flags, unsigned mode = 0) {
  FileDescriptor file{::open(path.c_str(), flags | O_CLOEXEC, mode)};
  if (!file) throw system_failure("open " + path.string());
  return file;
}

FileDescriptor create_file(const Path& path, std::string_view content, unsigned mode) {
  FileDescriptor file = open_file(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
  while (!content.empty()) {
    const ssize_t written = ::write(file.get(), content.data(), content.size());
    if (written < 0 && errno != EINTR) throw system_failure("write " + path.string());
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return file;
}

void flush(const FileDescriptor& file, const Path& path) {
  if (::fsync(file.get()) != 0) throw system_failure("write " + path.string());
}

}  // namespace

std::string read_file(const Path& path, std::size_t max_size) {
  const FileDescriptor file = open_file(path, O_RDONLY);
  std::string content;
  std::array<char, 65536> buffer;
  while (const ssize_t size = ::read(file.get(), buffer.data(), buffer.size())) {
    if (size < 0 && errno != EINTR) throw system_failure("read " + path.string());
    if (size > 0) content.append(buffer.data(), static_cast<std::size_t>(size));
    if (content.size() > max_size) {
      throw invalid(
          fmt::format("{} is larger than the limit of {} bytes", path.string(), max_size));
    }
  }
  return content;
}

void write_file(const Path& path, std::string_view content, unsigned mode) {
  create_file(path, content, mode);
}

void write_private_file_durably(const Path& path, std::string_view content) {
  const Path draft = path.string() + "." + random_text(8);
  try {
    flush(create_file(draft, content, 0600), path);
    if (::rename(draft.c_str(), path.c_str()) != 0) throw system_failure("write " + path.string());
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
  flush(open_file(fs::absolute(path).parent_path(), O_RDONLY | O_DIRECTORY), path);
}

void make_private_folder(const Path& path) {
  std::error_code ignored;  // mkdir reports what matters
  const Path folder = path.has_filename() ? path : path.parent_path();
  fs::create_directories(folder.parent_path(), ignored);
  if (::mkdir(folder.c_str(), 0700) != 0 && (errno != EEXIST || !fs::is_directory(folder))) {
    throw system_failure("create the folder " + folder.string());
  }
}

std::optional<Path> resolve_inside(const Path& root, const Path& relative) {
  if (relative.native().find('\0') != std::string::npos) return std::nullopt;
  std::error_code error;
  const Path base = fs::canonical(root, error);
  if (error) return std::nullopt;
  Path resolved = fs::canonical(base / relative, error);
  if (error) {
    // Twice: past a missing folder, the first pass folds `..` away without following links.
    resolved = fs::weakly_canonical(base / relative, error);
    if (!error) resolved = fs::weakly_canonical(resolved, error);
  }
  if (error) return std::nullopt;
  if (std::mismatch(base.begin(), base.end(), resolved.begin(), resolved.end()).first !=
      base.end()) {
    return std::nullopt;
  }
  return resolved;
}

TemporaryFolder::TemporaryFolder(const Path& parent) {
  std::string name = (parent / "tutti-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) {
    throw system_failure("create a folder in " + parent.string());
  }
  path_ = name;
}

TemporaryFolder::TemporaryFolder(TemporaryFolder&& other) noexcept
    : path_{std::exchange(other.path_, {})} {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace tutti
