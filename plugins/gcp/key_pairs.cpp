#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/gcp/operations.hpp"
#include "plugins/keys/rsa.hpp"

// Google has no such resource: a machine gets the public key in its metadata.

namespace tutti::gcp {
namespace {

constexpr const char* private_key = "gcp_private_key";
constexpr const char* public_key = "gcp_public_key";
constexpr const char* written_file = "gcp_private_key_path";

void adopt_key_pair(Step& step) {
  InstanceContext& instance = step.context.instance();
  const auto read = [&](std::string_view input) {
    return step.attempt.host.read(step.inputs.required(input));
  };
  instance.change_runtime_property({public_key}, trim(read("public_key_path")));
  if (!step.inputs.has("private_key_path")) return;
  const std::string pem = read("private_key_path");
  step.context.hide(pem);
  instance.change_runtime_property({private_key}, pem);
}

void generate_key_pair(Step& step) {
  InstanceContext& instance = step.context.instance();
  if (!state_of(instance).has(private_key)) {
    const RsaKey key = RsaKey::generate();
    instance.change_runtime_property({private_key}, key.private_pem());
    instance.change_runtime_property({public_key}, key.openssh_public());
  }
  const std::string pem = state_of(instance).text(private_key);
  step.context.hide(pem);
  if (!step.inputs.has("private_key_path")) return;
  const Path file = step.attempt.host.writable(step.inputs.text("private_key_path"));
  const std::shared_ptr<void> held = step.context.lock(file.string());
  if (std::filesystem::exists(file) && read_file(file) != pem) {
    cloud::refuse(fmt::format(
        "'{}' already holds another key; choose another path, or set use_external_resource",
        step.inputs.text("private_key_path")));
  }
  instance.change_runtime_property({written_file}, file.string());
  step.context.checkpoint();
  write_private_file_durably(file, pem);
}

}  // namespace

void create_key_pair(Step& step) {
  step.context.instance().change_runtime_property({"user"}, step.inputs.text("user"));
  if (is_external(step.context.instance())) {
    adopt_key_pair(step);
  } else {
    generate_key_pair(step);
  }
}

void delete_key_pair(Step& step) {
  InstanceContext& instance = step.context.instance();
  if (const Options state = state_of(instance); state.has(written_file)) {
    const Path file = step.attempt.host.writable(state.text(written_file));
    if (std::filesystem::exists(file) && read_file(file) == state.text(private_key)) {
      std::filesystem::remove(file);
    }
  }
  for (const char* key : {"user", private_key, public_key, written_file}) {
    instance.change_runtime_property({key}, std::nullopt);
  }
}

void add_ssh_key(Step& step) {
  const Options pair = state_of(step.attempt.target());
  if (!pair.has("user")) {
    cloud::refuse(fmt::format("the key pair '{}' needs a 'user', whose account it opens",
                              step.attempt.target().node().name));
  }
  const std::string line = fmt::format("{0}:{1} {0}", pair.text("user"), pair.required(public_key));
  Strings lines = split(state_of(step.attempt.source()).text("sshKey"), "\n");
  std::erase(lines, "");
  if (!contains(lines, line)) lines.push_back(line);
  step.attempt.source().change_runtime_property({"sshKey"}, join(lines, "\n"));
}

void share_ssh_keys(Step& step) {
  if (const Options host = state_of(step.attempt.target()); host.has("sshKey")) {
    step.attempt.source().change_runtime_property({"sshKey"}, host["sshKey"]);
  }
}

}  // namespace tutti::gcp
