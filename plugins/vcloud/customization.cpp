#include "plugins/vcloud/customization.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::vcloud {
namespace {

std::string shell_word(std::string_view text) {
  return "'" + replace_all(text, "'", R"('\'')") + "'";
}

/// The tools call the script twice, with "precustomization" and then "postcustomization".
std::string phase(std::string_view name, const std::string& commands) {
  if (trim(commands).empty()) return {};
  // The colon keeps the block valid if the commands are only comments.
  return fmt::format("if [ \"$1\" = {}customization ]; then\n:\n{}\nfi\n", name,
                     replace_all(commands, "\r\n", "\n"));
}

void set(const Xml& section, std::string_view name, const std::string& text) {
  section
      .place(name, {"Enabled", "ChangeSid", "VirtualMachineId", "JoinDomainEnabled",
                    "UseOrgSettings", "DomainName", "DomainUserName", "DomainUserPassword",
                    "MachineObjectOU", "AdminPasswordEnabled", "AdminPasswordAuto", "AdminPassword",
                    "AdminAutoLogonEnabled", "AdminAutoLogonCount", "ResetPasswordRequired",
                    "CustomizationScript", "ComputerName", "Link"})
      .set_text(text);
}

}  // namespace

Customization::Customization(const Node& server)
    : settings_{server.properties["server"]["guest_customization"]} {
  for (const Fields& key : settings_.items("public_keys")) add_key(key);
  for (const Node& related : server.related()) {
    const Value& key = related.stored("public_key");
    if (key.is_map()) add_key(Fields{key, related.instance.node().name + ".public_key"});
  }

  std::string before;
  for (const Key& key : keys_) {
    before += fmt::format(
        "mkdir -p {folder} && touch {file}\n"
        "grep -qxF -e {key} {file} || printf '\\n%s\\n' {key} >>{file}\n"
        "chmod 700 {folder} && chmod 600 {file} && chown -- {owner} {folder} {file}\n",
        fmt::arg("folder", shell_word(key.folder)),
        fmt::arg("file", shell_word(key.folder + "/authorized_keys")),
        fmt::arg("key", shell_word(key.text)), fmt::arg("owner", shell_word(key.user + ":")));
  }
  script_ = phase("pre", before + settings_.text("pre_script")) +
            phase("post", settings_.text("post_script"));
  if (!script_.empty()) {
    script_ = fmt::format("#!{}\n{}", settings_.text("script_executor", "/bin/bash"), script_);
  }
  apply(Xml::document("GuestCustomizationSection"));  // Refuses early what XML cannot carry.
}

void Customization::add_key(const Fields& key) {
  const std::string text{trim(key.text("key"))};
  if (text.empty()) return;
  if (contains(text, "\n")) key.refuse("key", "must be one line, as in an authorized_keys file");
  const std::string user = key.text("user", "ubuntu");
  const std::string homes = key.text("home", user == "root" ? "" : "/home");
  keys_.push_back({text, user, fmt::format("{}/{}/.ssh", homes, user)});
}

void Customization::apply(const Xml& section) const {
  set(section, "Enabled", "true");
  set(section, "ResetPasswordRequired", "false");
  if (!password().empty()) {
    set(section, "AdminPasswordEnabled", "true");
    set(section, "AdminPasswordAuto", "false");
    set(section, "AdminPassword", password());
  }
  if (!script_.empty()) set(section, "CustomizationScript", script_);
  if (settings_.has("computer_name")) set(section, "ComputerName", settings_.text("computer_name"));
}

void Customization::remove_keys(const Xml& section) const {
  std::string commands;
  for (const Key& key : keys_) {
    // Written back through the same file, which so keeps its owner and mode.
    commands += fmt::format(
        "if [ -f {file} ]; then\n"
        "  others=$(grep -vxF -e {key} {file})\n"
        "  printf '%s\\n' \"$others\" >{file}\n"
        "fi\n",
        fmt::arg("file", shell_word(key.folder + "/authorized_keys")),
        fmt::arg("key", shell_word(key.text)));
  }
  set(section, "Enabled", "true");
  set(section, "CustomizationScript", "#!/bin/sh\n" + phase("pre", commands));
}

}  // namespace tutti::vcloud
