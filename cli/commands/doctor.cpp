// Checks what a daemon with these settings would need. It changes nothing.

#include <cerrno>
#include <cstring>

#include <netdb.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <fmt/format.h>

#include "cli/commands/operate.hpp"
#include "cli/commands/serve.hpp"
#include "cli/environment.hpp"
#include "cli/local/setup.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/output.hpp"
#include "core/shared_library.hpp"
#include "core/text.hpp"
#include "plugins/script/environment.hpp"
#include "plugins/script/placement.hpp"
#include "plugins/script/plugin.hpp"
#include "storage/backup.hpp"
#include "storage/data_folder.hpp"
#include "storage/scheduler_role.hpp"
#include "storage/store_key.hpp"

namespace tutti::cli {
namespace {

namespace fs = std::filesystem;

struct Finding {
  enum class Grade { ok, warning, problem };

  Grade grade = Grade::ok;
  std::string detail;
  std::string remedy;
};

Finding ok(std::string detail) {
  return {Finding::Grade::ok, std::move(detail)};
}

Finding warning(std::string detail, std::string remedy) {
  return {Finding::Grade::warning, std::move(detail), std::move(remedy)};
}

Finding problem(std::string detail, std::string remedy) {
  return {Finding::Grade::problem, std::move(detail), std::move(remedy)};
}

std::string user_name(uid_t id) {
  const passwd* user = ::getpwuid(id);
  return user != nullptr ? user->pw_name : std::to_string(id);
}

Path nearest_existing(Path path) {
  for (std::error_code hidden; !fs::exists(path, hidden);) path = path.parent_path();
  return path;
}

Finding check_permissions(const Path& folder) {
  const Path existing = nearest_existing(folder);
  struct stat own {};
  ::stat(existing.c_str(), &own);
  if (!S_ISDIR(own.st_mode))
    return problem(existing.string() + " is no folder", "set data-dir to one");
  if (::access(existing.c_str(), R_OK | W_OK | X_OK) != 0) {
    return problem(
        system_failure("write in " + existing.string()).what(),
        fmt::format("run as the daemon's user (that folder is {}'s), or set another data-dir",
                    user_name(own.st_uid)));
  }
  if (existing != folder) return ok(folder.string() + " will be made");
  for (const char* name :
       {"tutti.db", "tutti.db-wal", "tutti.db-shm", "secret.key", "admin-password", "key.lock"}) {
    const Path path = folder / name;
    struct stat file {};
    if (::stat(path.c_str(), &file) != 0) continue;
    if (file.st_uid != own.st_uid) {
      return problem(fmt::format("{} belongs to {}", path.string(), user_name(file.st_uid)),
                     fmt::format("chown -R {}: {}", user_name(own.st_uid), folder.string()));
    }
    if ((file.st_mode & 077) != 0)
      return problem(path.string() + " is open to other users", "chmod 600 " + path.string());
  }
  if ((own.st_mode & 077) != 0)
    return warning(folder.string() + " is open to other users", "chmod 700 " + folder.string());
  return ok(fmt::format("{} is for {} alone", folder.string(), user_name(own.st_uid)));
}

Finding check_store(const Arguments& arguments, const Path& folder) {
  const std::string key = environment("TUTTI_SECRET_KEY");
  const bool is_shared = !arguments.database.empty();
  try {
    if (is_shared) return ok(examine_shared_store(arguments.database, key) + " answers");
    if (!fs::exists(database_in(folder))) return ok("there is none yet");
    const StoreSummary store = examine_store(folder, key);
    if (const Path file = key_file_in(folder); !key.empty() && fs::exists(file)) {
      return warning(fmt::format("it is sound and TUTTI_SECRET_KEY fits, but {} is still beside it",
                                 file.string()),
                     "once that variable's key is saved, move the file out of the data folder");
    }
    return ok(fmt::format("schema {}, with {} and {}; every page is sound", store.schema,
                          count_of(store.blueprints, "blueprint"),
                          count_of(store.deployments, "deployment")));
  } catch (const std::runtime_error& error) {
    if (contains(error.what(), "newer Tutti"))
      return problem(error.what(), "install that version again");
    return problem(error.what(), is_shared
                                     ? "check the server, the setting database and TUTTI_SECRET_KEY"
                                     : "give the store its secret.key or TUTTI_SECRET_KEY if that "
                                       "is what it lacks; else 'tutti restore' a backup");
  }
}

Finding check_disk(const Path& folder) {
  constexpr std::uintmax_t mib = 1 << 20;
  const std::uintmax_t free = fs::space(nearest_existing(folder)).available;
  std::error_code none;
  const std::uintmax_t size = fs::file_size(database_in(folder), none);
  const std::string detail = fmt::format("{} MiB free", free / mib);
  const std::string remedy = "make room, and set keep-events and keep-executions";
  if (free < 64 * mib) return problem(detail, remedy);
  // An upgrade copies the store, and a new key rewrites it.
  if (free < 512 * mib + (none ? 0 : 2 * size))
    return warning(detail + ", which may not last an upgrade", remedy);
  return ok(detail);
}

Finding check_port(const Arguments& arguments, const Path& folder) {
  const ListenAddress listen = listen_address(arguments);
  const std::string name = fmt::format("port {} of {}", listen.port, listen.host);
  if (!is_loopback(listen.host) && arguments.tls_cert.empty() && !arguments.allow_plain_http) {
    return problem(name + " is beyond loopback, and has no TLS",
                   "set tls-cert and tls-key, or allow-plain-http behind a proxy");
  }
  const addrinfo wanted{.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(listen.host.c_str(), std::to_string(listen.port).c_str(),
                                      &wanted, &found)) {
    return problem(fmt::format("{}: {}", listen.host, ::gai_strerror(error)),
                   "set listen to an address of this host");
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> address{found, ::freeaddrinfo};
  const FileDescriptor socket{::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  if (::bind(socket.get(), address->ai_addr, address->ai_addrlen) == 0)
    return ok(name + " is free");
  const int error = errno;
  if (error == EADDRINUSE && SchedulerRole::ring(folder))
    return ok(name + " is taken, and Tutti runs on this folder");
  return problem(fmt::format("cannot listen on {}: {}", name, std::strerror(error)),
                 error == EADDRINUSE
                     ? "set another with listen, or stop what 'ss -ltnp' shows there"
                     : "set listen to an address of this host, and a port above 1023");
}

Finding check_runners(const Arguments& arguments) {
  for (const char* name : {"tutti-runner", "ctx", "ctx-sh"}) {
    const Path helper = own_program_folder() / name;
    if (!fs::exists(helper))
      return problem(helper.string() + " is missing", "install Tutti again, with all of bin/");
  }
  if (arguments.runner_sockets.empty()) return ok("they run as the daemon's user");
  Strings tenants;
  std::error_code missing;
  for (const fs::directory_entry& entry :
       fs::directory_iterator{arguments.runner_sockets, missing}) {
    if (!entry.is_socket()) continue;
    if (::access(entry.path().c_str(), W_OK) != 0) {
      return problem(system_failure("use " + entry.path().string()).what(),
                     "run as the daemon's user, who must be in the socket's group");
    }
    tenants.push_back(entry.path().stem());
  }
  if (!tenants.empty()) return ok("there is a runner for " + join(tenants, ", "));
  return warning("no tenant has a runner in " + arguments.runner_sockets,
                 "systemctl enable --now tutti-runner@default_tenant.socket");
}

Finding lacking(std::string_view purpose, std::string_view package) {
  return warning(fmt::format("not found; {} need it", purpose),
                 fmt::format("apt install {}", package));
}

Finding check_program(const char* name, std::string_view purpose, std::string_view package) {
  const std::vector<Path> found = find_programs(name, environment("PATH"));
  return found.empty() ? lacking(purpose, package) : ok(found.front());
}

Finding check_library(const char* file, std::string_view purpose, std::string_view package) {
  try {
    const SharedLibrary library{file};
    return ok(file);
  } catch (const Error&) {
    return lacking(purpose, package);
  }
}

OrderedMap<Finding> examine(const Arguments& flags) {
  OrderedMap<Finding> findings;
  try {
    const Arguments arguments = daemon_arguments(flags);
    const Path folder = data_folder(arguments);
    const std::string file = flags.config.empty() ? environment("TUTTI_CONFIG") : flags.config;
    findings.set("settings", ok(file.empty() ? "no file; --config names one" : file));
    findings.set("permissions", check_permissions(folder));
    findings.set("store", check_store(arguments, folder));
    findings.set("disk", check_disk(folder));
    findings.set("port", check_port(arguments, folder));
    findings.set("scripts", check_runners(arguments));
  } catch (const std::runtime_error& error) {
    findings.set(
        findings.empty() ? "settings" : "host",
        problem(std::string{trim(error.what())}, "mend that, and the remaining checks can run"));
  }
  findings.set("ssh", check_program("ssh", "scripts on other hosts", "openssh-client"));
  findings.set("python",
               check_program("python3", "Python scripts and templates", "python3 python3-jinja2"));
  findings.set("ansible", check_program("ansible-playbook", "playbooks", "ansible-core"));
  findings.set("libcurl", check_library("libcurl.so.4", "clouds, webhooks and URLs", "libcurl4"));
  findings.set("libical", check_library("libical.so.3", "schedules", "libical3"));
  return findings;
}

}  // namespace

int doctor(const Arguments& flags) {
  const std::vector<Span> grades{
      {"ok", Style::green}, {"warning", Style::yellow}, {"problem", Style::red}};
  List items;
  Lines lines;
  int status = exit_success;
  for (const auto& [check, finding] : examine(flags)) {
    const Span& grade = grades.at(static_cast<std::size_t>(finding.grade));
    items.emplace_back(Map{{"check", check},
                           {"status", grade.text},
                           {"detail", finding.detail},
                           {"remedy", finding.remedy}});
    lines.push_back({{fmt::format("{:<9}", grade.text), grade.style},
                     {fmt::format("{:<13}", check), Style::bold},
                     {finding.detail}});
    if (!finding.remedy.empty())
      lines.push_back({{fmt::format("{:22}mend: {}", "", finding.remedy)}});
    if (finding.grade == Finding::Grade::problem) status = exit_failure;
  }
  print_result(flags.json, items, lines);
  return status;
}

}  // namespace tutti::cli
