#pragma once

#include <string>
#include <vector>

#include "plugins/script/process/runner.hpp"
#include "plugins/sdk/context.hpp"

// All that needs a Python interpreter. It is always a process of its own.

namespace tutti {

/// Adds the `cloudify` package and the programs that use it, in a hidden folder.
void add_python_package(std::vector<StagedFile>& files);

/// Runs `script` with that package, once it has been staged in `folder`.
[[nodiscard]] Strings python_command(const Path& folder, const std::string& script);

/// Whether inline source is Python and not shell: by its #! line, or else by whether it parses.
[[nodiscard]] bool is_python_source(OperationContext& context, const Runner& runner,
                                    const std::string& source);

/// Renders with Jinja2 in its sandbox, where `ctx` can be read and not changed. Throws an Error
/// that names the template and the line.
[[nodiscard]] std::string render_template(OperationContext& context, const Runner& runner,
                                          const std::string& name, std::string text,
                                          const Map& variables);

}  // namespace tutti
