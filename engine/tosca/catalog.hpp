#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/tosca/imports.hpp"
#include "engine/tosca/types.hpp"

namespace tutti::tosca {

/// Every type of a package, and what a name means in each of its files.
class Catalog {
 public:
  /// Knows each type's name and parent. Their contents are for read_types to fill in.
  explicit Catalog(const Package& package);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  /// What `name` means in the file of `place`; null if nothing.
  [[nodiscard]] const Type* lookup(Kind kind, std::string_view name, const Item& place) const;

  /// The type that `written` names. Null if it is absent; null, and reported, if there is none.
  const Type* find(Kind kind, const Item& written) const;
  [[nodiscard]] Types find_all(Kind kind, const Item& list) const;

  /// For a hint: the names that the file of `place` can use.
  [[nodiscard]] Strings names(Kind kind, const Item& place) const;

  /// Each after its parent.
  [[nodiscard]] const std::vector<Type*>& in_order(Kind kind) const {
    return ordered_[index(kind)];
  }

 private:
  using Names = std::array<OrderedMap<Type*>, kind_count>;

  static std::size_t index(Kind kind) { return static_cast<std::size_t>(kind); }

  void add_short_names();
  void move_misplaced_types();
  void check_namespace(std::vector<std::size_t> files) const;
  void link_parents(Kind kind);

  /// `files` and, without repeats, all that they import into their own namespaces.
  [[nodiscard]] std::vector<std::size_t> with_imports(std::vector<std::size_t> files) const;
  [[nodiscard]] Type* search(Kind kind, std::string_view name, std::size_t file) const;
  [[nodiscard]] Type* normative(Kind kind, std::string_view name) const;

  const Package& package_;
  std::deque<Type> types_;
  std::vector<Names> defined_;  ///< By each file.
  Names short_names_;           ///< Of the normative types.
  std::array<std::vector<Type*>, kind_count> ordered_;
  mutable std::map<std::tuple<Kind, std::size_t, std::string>, const Type*> found_;
};

/// What every reader of a template needs.
struct Context {
  const ParseOptions& options;
  const Package& package;
  const Catalog& catalog;
  Plan& plan;
  /// False while the data types are first read, when no value can be judged.
  bool has_data_types = false;
};

}  // namespace tutti::tosca
