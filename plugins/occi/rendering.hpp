#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/value.hpp"
#include "plugins/common/http_client.hpp"

// OCCI's text rendering. Servers differ in their separators, and some leave quotes unescaped, so
// reading never fails: what makes no sense is skipped.

namespace tutti::occi {

using Fields = OrderedMap<std::string>;

inline constexpr std::string_view infrastructure = "http://schemas.ogf.org/occi/infrastructure";

/// A kind, a mixin or an action.
struct Category {
  std::string term;
  Fields fields;  ///< scheme, class, rel, location, title.

  [[nodiscard]] std::string id() const { return fields.get("scheme") + term; }
  /// Whether its `rel` names a category with this term.
  [[nodiscard]] bool derives_from(std::string_view parent) const;
};

struct Link {
  std::string uri;
  Fields fields;  ///< rel, self, category, and the link's attributes.

  /// Whether it is of the kind "storagelink" or "networkinterface".
  [[nodiscard]] bool is_a(std::string_view kind) const;
  /// Not always its `uri`, which on ooi is the link's own.
  [[nodiscard]] const std::string& target() const;
};

struct Rendering {
  std::vector<Category> categories;
  Fields attributes;
  std::vector<Link> links;
  Strings locations;

  [[nodiscard]] bool is_a(std::string_view kind) const;
  [[nodiscard]] bool offers(std::string_view action) const;
};

/// Reads text/plain, text/occi or text/uri-list.
[[nodiscard]] Rendering read_rendering(const HttpReply& reply);

/// As text/plain. Throws Error for a text that not every server would read back the same.
[[nodiscard]] std::string render(const std::vector<Category>& categories, const Map& attributes);

/// What follows the last slash, or the last `#`.
[[nodiscard]] std::string_view last_part(std::string_view reference);

}  // namespace tutti::occi
