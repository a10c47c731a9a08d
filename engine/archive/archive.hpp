#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/files.hpp"

// A blueprint travels as a zip, tar, tar.gz or tar.bz2 archive. Each function throws an Error that
// names the entry or the limit at fault.

namespace tutti {

/// "zip", "tar", "tar.gz" or "tar.bz2", judged by content; nothing for anything else.
[[nodiscard]] std::optional<std::string> archive_type(std::string_view bytes);

/// Unpacks into the empty folder `destination`, and never outside it. A single top folder is
/// stripped, and what macOS adds is left out.
void unpack_archive(std::string_view bytes, const Path& destination);

using FolderTest = std::function<bool(const Path&)>;

/// A tar.gz of `folder` under one top folder, without version-control folders or those inside it
/// that are private. The same content gives the same bytes.
[[nodiscard]] std::string pack_folder(const Path& folder, const FolderTest& is_private = {});

/// The blueprint's main file in `folder`: `name` if one is given, else the entry of a
/// CSAR, else blueprint.yaml, else the only YAML file at the top.
[[nodiscard]] Path find_main_file(const Path& folder, const std::string& name = {});

}  // namespace tutti
