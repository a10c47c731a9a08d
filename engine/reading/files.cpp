#include "engine/reading/files.hpp"

#include <utility>

#include <fmt/format.h>

#include "engine/reading/limits.hpp"

namespace tutti::reading {

Files::Files(const ParseOptions& options, const Language& language)
    : options_{options}, report_{language} {
  report_.strict = options.strict;
}

bool Files::read_main(Location location, std::string_view bytes) {
  Unit& main = units_.emplace_back(Unit{.report = &report_, .location = std::move(location)});
  main.root = read(main, bytes);
  return main.root != nullptr;
}

const yaml::Node* Files::read(const Unit& unit) {
  return read(unit,
              documents_.contains(unit.location.id) ? "" : read_location(unit.location, options_));
}

const yaml::Node* Files::read(const Unit& unit, std::string_view bytes) {
  const Location& location = unit.location;
  if (!documents_.contains(location.id)) {
    if (location.kind == Location::Kind::file) local_files_.push_back(location.path);
    std::unique_ptr<yaml::Document>& document = documents_[location.id];
    Diagnostics diagnostics;
    try {
      document =
          std::make_unique<yaml::Document>(location.name, bytes, report_.language.yaml_version());
      diagnostics = document->warnings();
    } catch (const Rejection& rejection) {
      diagnostics = rejection.diagnostics();
    }
    for (Diagnostic& diagnostic : diagnostics) {
      if (document && (report_.strict || report_.language.refuses_duplicate_keys(document->root())))
        diagnostic.severity = Severity::error;
      report_.add(std::move(diagnostic), unit);
    }
  }
  const std::unique_ptr<yaml::Document>& document = documents_.at(location.id);
  return document ? &document->root() : nullptr;
}

Unit& Files::add(const Unit& unit, const Item& written) {
  weight_ += unit.root->weight;
  if (units_.size() > max_imports || weight_ > yaml::max_values) {
    written.give_up(
        units_.size() > max_imports
            ? fmt::format("the blueprint has more than the limit of {} imports", max_imports)
            : fmt::format("the imports hold more than the limit of {} values", yaml::max_values));
  }
  return units_.emplace_back(unit);
}

}  // namespace tutti::reading
