#pragma once

#include <cstddef>
#include <exception>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/model/diagnostic.hpp"
#include "engine/reading/language.hpp"
#include "engine/reading/unit.hpp"

namespace tutti::reading {

/// What has been found wrong with one blueprint, and what keeps one mistake from being reported
/// as many.
class Report {
 public:
  /// Reading on would take too long, or say too much. The reason has been reported.
  struct GaveUp : std::exception {};

  explicit Report(const Language& read_as) : language{read_as} {}

  const Language& language;

  /// Whether what is otherwise tolerated is an error.
  bool strict = false;

  /// The main file's version, less its "1_". Every gate tests it.
  int minor_version = 0;

  /// A file or a section could not be read, so an unknown name may well be defined there.
  bool lacks_definitions = false;

  /// Adds the import chain of `unit`, the file that the diagnostic is about.
  void add(Diagnostic diagnostic, const Unit& unit);

  /// False if the same was said before, as happens for each node of a faulty type.
  [[nodiscard]] bool is_news(const yaml::Node* place, const std::string& message);

  /// Whether a diagnostic is news, and there is room for it.
  [[nodiscard]] bool admits(Severity severity, const yaml::Node* place, const std::string& message);

  /// The hint to add `import`; empty after the first time, since that one edit mends every use.
  [[nodiscard]] std::string suggest_import(std::string_view import);

  /// Repeated ones included, so it grows whenever something faulty is read.
  [[nodiscard]] std::size_t error_count() const { return errors_ + repeated_errors_; }

  /// By file, in the order in which they merge, and then by position.
  [[nodiscard]] Diagnostics take_diagnostics();

  /// A misspelt key is read as the one that was meant.
  void correct(const yaml::Node& map, std::string meant, const yaml::Node::Entry& entry);
  [[nodiscard]] const yaml::Node::Entry* correction(const yaml::Node& map,
                                                    std::string_view key) const;

  /// Types can multiply a short text as aliases can, so what they add to the plan is metered.
  void allow_for_nodes(std::size_t count);
  /// False once the plan is past its limit.
  [[nodiscard]] bool can_grow(std::size_t weight);
  [[nodiscard]] std::size_t size_limit() const { return size_limit_; }

 private:
  [[nodiscard]] std::size_t warning_count() const { return found_.size() - errors_; }

  std::vector<std::pair<std::size_t, Diagnostic>> found_;  ///< With the order of its file.
  std::size_t errors_ = 0;
  std::size_t repeated_errors_ = 0;
  std::set<std::pair<const yaml::Node*, std::string>> said_;
  std::map<std::pair<const yaml::Node*, std::string>, const yaml::Node::Entry*> corrections_;
  std::size_t size_ = 0;
  std::size_t size_limit_ = 0;
};

}  // namespace tutti::reading
