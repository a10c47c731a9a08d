#include "engine/parse.hpp"

#include <memory>
#include <utility>

#include "core/text.hpp"
#include "engine/cloudify/dsl.hpp"
#include "engine/cloudify/front_end.hpp"
#include "engine/reading/files.hpp"
#include "engine/tosca/front_end.hpp"
#include "engine/tosca/grammar.hpp"

namespace tutti {
namespace {

using reading::Files;

/// Nothing if the file is in the other language.
std::optional<ParseResult> parse_as(bool as_tosca, const reading::Location& location,
                                    std::string_view bytes, const ParseOptions& options) {
  const cloudify::Dsl dsl;
  const tosca::Tosca standard;
  Files files{options, as_tosca ? static_cast<const reading::Language&>(standard) : dsl};
  ParseResult result;
  try {
    if (files.read_main(location, bytes)) {
      if (tosca::is_tosca(*files.main().root) != as_tosca) return std::nullopt;
      Plan plan = as_tosca ? tosca::read_plan(files, options) : cloudify::read_plan(files, options);
      if (files.report().error_count() == 0) result.plan = std::move(plan);
    }
  } catch (const reading::Report::GaveUp&) {
    result.plan.reset();
  }
  result.diagnostics = files.report().take_diagnostics();
  result.files = files.local_files();
  return result;
}

}  // namespace

ParseResult parse_blueprint(const Path& main_file, const ParseOptions& options) {
  reading::Location location;
  std::string bytes;
  try {
    location = reading::locate_main_file(main_file, {.root = options.root});
    bytes = reading::read_location(location, options);
  } catch (const Error& error) {
    return {.diagnostics = {{.message = error.what()}}};
  }
  // The languages read scalars differently, so a wrong guess costs a second reading.
  const bool guess = contains(bytes, "tosca_simple") || contains(bytes, "tosca_2");
  std::optional<ParseResult> result = parse_as(guess, location, bytes, options);
  if (!result) result = parse_as(!guess, location, bytes, options);
  return std::move(result).value();
}

}  // namespace tutti
