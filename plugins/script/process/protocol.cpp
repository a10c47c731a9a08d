#include "plugins/script/process/protocol.hpp"

#include <algorithm>
#include <cctype>

#include <fcntl.h>

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"

namespace tutti {
namespace {

/// Takes the fields that follow a frame's name, in order.
class Fields {
 public:
  explicit Fields(Frame frame) : frame_{std::move(frame)} {}

  std::string text() { return std::move(frame_[advance()]); }
  std::int64_t number() { return number_at(frame_, advance()); }
  Strings list() {
    Strings items;
    for (std::int64_t left = number(); left > 0; --left) items.push_back(text());
    return items;
  }

 private:
  std::size_t advance() {
    if (++position_ >= frame_.size()) throw invalid("the request to the runner is incomplete");
    return position_;
  }

  Frame frame_;
  std::size_t position_ = 0;
};

}  // namespace

Frame run_frame(const std::string& owner, Duration lease_time, const ProcessSpec& spec) {
  Frame frame{"run",
              owner,
              std::to_string(lease_time.count()),
              spec.key,
              std::to_string(spec.attempt),
              std::to_string(spec.timeout ? spec.timeout->count() : -1),
              spec.merge_streams ? "1" : "0",
              spec.working_folder,
              spec.staging_folder};
  for (const Strings* list : {&spec.command, &spec.environment}) {
    frame.push_back(std::to_string(list->size()));
    frame.insert(frame.end(), list->begin(), list->end());
  }
  frame.push_back(std::to_string(spec.files.size()));
  for (const StagedFile& file : spec.files) frame.insert(frame.end(), {file.name, file.content});
  return frame;
}

RunRequest read_run_frame(Frame frame) {
  Fields fields{std::move(frame)};
  RunRequest request{.owner = fields.text(), .lease_time = Duration{fields.number()}};
  ProcessSpec& spec = request.spec;
  spec.key = fields.text();
  spec.attempt = static_cast<int>(fields.number());
  if (const std::int64_t timeout = fields.number(); timeout >= 0) spec.timeout = Duration{timeout};
  spec.merge_streams = fields.number() != 0;
  spec.working_folder = fields.text();
  spec.staging_folder = fields.text();
  spec.command = fields.list();
  spec.environment = fields.list();
  for (std::int64_t left = fields.number(); left > 0; --left) {
    spec.files.push_back({.name = fields.text(), .content = fields.text()});
  }
  return request;
}

Frame exit_frame(const ProcessExit& exit) {
  return {"exit", std::to_string(static_cast<int>(exit.cause)), std::to_string(exit.code)};
}

ProcessExit read_exit_frame(const Frame& frame) {
  return {.cause = static_cast<ProcessExit::Cause>(number_at(frame, 1)),
          .code = static_cast<int>(number_at(frame, 2))};
}

std::string runner_name(const std::string& tenant) {
  constexpr std::size_t longest = 24;  // with "tutti-", within systemd's limit for a user
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  };
  const bool fits = tenant.size() <= longest && !tenant.starts_with('_') &&
                    std::all_of(tenant.begin(), tenant.end(), is_plain);
  return fits ? tenant : "_" + sha256_hex(tenant).substr(0, longest - 1);
}

RunnerFolder::RunnerFolder(const Path& path) {
  make_private_folder(path);
  folder_ = FileDescriptor{::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)};
  if (!folder_) throw system_failure("open " + path.string());
}

std::string RunnerFolder::file(std::string_view name) const {
  return fmt::format("/proc/self/fd/{}/{}", folder_.get(), name);
}

}  // namespace tutti
