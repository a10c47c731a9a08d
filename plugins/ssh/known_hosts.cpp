#include "plugins/ssh/known_hosts.hpp"

#include <algorithm>
#include <cerrno>

#include <unistd.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/ssh/target.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view keys_folder = "known_hosts";

/// Between a host and its bastion in a file's name. No address holds one.
constexpr std::string_view through = ",";

std::string route_to(const ssh::Target& target) {
  return target.bastion ? join({target.endpoint(), route_to(*target.bastion)}, through)
                        : target.endpoint();
}

/// Sorted; none if the folder is missing.
Strings names_in(const Path& folder) {
  Strings names;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder, missing}) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

bool remove_file(const Path& file) {
  if (::unlink(file.c_str()) == 0) return true;
  if (errno != ENOENT) throw system_failure("remove " + file.string());
  return false;
}

std::optional<ssh::Target> target_of(InstanceContext& host) {
  try {
    return ssh::agent_target(host);
  } catch (const Error&) {
    return std::nullopt;  // Nothing has ever connected with these settings.
  }
}

}  // namespace

KnownHosts::KnownHosts(const Path& data_folder) : folder_{fs::absolute(data_folder / "ssh")} {}

std::vector<KnownHosts::Entry> KnownHosts::list() const {
  std::vector<Entry> entries;
  for (const std::string& route : names_in(folder_ / keys_folder)) {
    const Strings hops = split(route, through);
    const Strings fields = split(split(read_file(folder_ / keys_folder / route), "\n")[0], " ");
    if (fields.size() < 3) continue;
    entries.push_back({hops[0], join({hops.begin() + 1, hops.end()}, ", "), fields[1], fields[2]});
  }
  return entries;
}

std::size_t KnownHosts::forget(std::string_view host) const {
  ssh::Target wanted{.port = 0};
  ssh::read_endpoint(host, wanted);
  std::size_t count = 0;
  for (const std::string& route : names_in(folder_ / keys_folder)) {
    ssh::Target known;
    ssh::read_endpoint(split(route, through)[0], known);
    if (known.address == wanted.address && (wanted.port == 0 || known.port == wanted.port) &&
        remove_file(folder_ / keys_folder / route)) {
      ++count;
    }
  }
  return count;
}

void KnownHosts::forget_instance(InstanceContext& host) const {
  if (!fs::exists(folder_)) return;
  const Path uses = uses_of(host);
  for (const std::string& route : names_in(uses)) remove_file(folder_ / keys_folder / route);
  fs::remove_all(uses);
  if (const std::optional<ssh::Target> target = target_of(host)) {
    remove_file(folder_ / file_of(*target));
  }
}

void KnownHosts::note_use(const InstanceContext& host, const ssh::Target& target) const {
  prepare();
  make_private_folder(uses_of(host));
  write_file(uses_of(host) / route_to(target), "");
}

Path KnownHosts::file_of(const ssh::Target& target) {
  return Path{keys_folder} / route_to(target);
}

bool KnownHosts::knows(const ssh::Target& target) const {
  std::error_code missing;
  return fs::file_size(folder_ / file_of(target), missing) > 0 && !missing;
}

void KnownHosts::prepare() const {
  make_private_folder(folder_);
  make_private_folder(folder_ / keys_folder);
}

Path KnownHosts::uses_of(const InstanceContext& host) const {
  return folder_ / "instances" / sha256_hex(host.id());
}

}  // namespace tutti
