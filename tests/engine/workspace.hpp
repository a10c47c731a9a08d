#pragma once

#include <filesystem>
#include <string>

#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/parse.hpp"

namespace tutti::testing {

/// `line` for each number from 1 to `count`, with `#` for the number and `^` for the one before.
inline std::string lines(int count, const std::string& line) {
  std::string text;
  for (int number = 1; number <= count; ++number) {
    text += replace_all(replace_all(line, "#", std::to_string(number)), "^",
                        std::to_string(number - 1)) +
            "\n";
  }
  return text;
}

/// A blueprint's folder, as if it had been uploaded, with room beside it for what lies outside.
class Workspace {
 public:
  Workspace() {
    options.root = path("");
    std::filesystem::create_directory(path(""));
  }

  [[nodiscard]] Path path(const std::string& name) const {
    return folder_.path() / "blueprint" / name;
  }

  Path write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(path(name).parent_path());
    write_file(path(name), text);
    return path(name).lexically_normal();
  }

  /// `text` is the main file from its second line on.
  [[nodiscard]] ParseResult parse(const std::string& text) const {
    return parse_blueprint(
        write("main.yaml", "tosca_definitions_version: " + version + "\n" + text), options);
  }

  /// Throws if the blueprint is refused.
  [[nodiscard]] Plan plan(const std::string& text) const {
    ParseResult result = parse(text);
    if (!result.plan) throw Rejection{result.diagnostics};
    return std::move(*result.plan);
  }

  /// Each diagnostic as "FILE:LINE: message".
  [[nodiscard]] Strings problems(const std::string& text) const {
    Strings lines;
    for (const Diagnostic& found : parse(text).diagnostics) {
      lines.push_back(found.where.file + ":" + std::to_string(found.where.line) + ": " +
                      found.message);
    }
    return lines;
  }

  std::string version = "cloudify_dsl_1_5";
  ParseOptions options;

 private:
  TemporaryFolder folder_;
};

}  // namespace tutti::testing
