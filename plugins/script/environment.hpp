#pragma once

#include <string>

#include "core/files.hpp"
#include "core/value.hpp"

namespace tutti {

using Variables = OrderedMap<std::string>;

/// This process's variables, less Tutti's own credentials and keys: all that begin with TUTTI_.
/// PATH is always among them.
[[nodiscard]] Variables inherited_variables();

/// Each value as a script sees it: `abc`, `7`, `true`, `None`, `{"a": [1, null]}`. Throws Error,
/// naming the value, for one that no environment can hold.
[[nodiscard]] Variables to_variables(const Map& values);

/// As NAME=value. Throws Error if together they are more than a process can be given.
[[nodiscard]] Strings to_environment(const Variables& variables);

/// Each executable file of that name in the folders of `search_path`, which is as in PATH.
[[nodiscard]] std::vector<Path> find_programs(std::string_view name, std::string_view search_path);

/// Where scripts and their downloads are put: CFY_EXEC_TEMP, else TMPDIR, else /tmp.
[[nodiscard]] Path temporary_root();

/// A name in `root` that nobody can guess. Nothing is made.
[[nodiscard]] std::string fresh_folder_in(const Path& root);

}  // namespace tutti
