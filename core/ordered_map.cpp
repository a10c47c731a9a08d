#include "core/ordered_map.hpp"

#include <functional>
#include <unordered_map>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti::detail {

struct KeyIndex::Table {
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_map<std::string, std::size_t, Hash, std::equal_to<>> positions;
};

KeyIndex::KeyIndex() noexcept = default;
KeyIndex::KeyIndex(KeyIndex&& other) noexcept = default;
KeyIndex& KeyIndex::operator=(KeyIndex&& other) noexcept = default;
KeyIndex::~KeyIndex() = default;

KeyIndex::KeyIndex(const KeyIndex& other)
    : table_{other.table_ ? std::make_unique<Table>(*other.table_) : nullptr} {}

KeyIndex& KeyIndex::operator=(const KeyIndex& other) {
  if (this != &other) *this = KeyIndex{other};
  return *this;
}

std::optional<std::size_t> KeyIndex::find(std::string_view key) const {
  const auto found = table_->positions.find(key);
  if (found == table_->positions.end()) return std::nullopt;
  return found->second;
}

void KeyIndex::add(const std::string& key, std::size_t position) {
  if (!table_) table_ = std::make_unique<Table>();
  table_->positions.emplace(key, position);
}

void throw_missing_key(std::string_view key) {
  throw invalid(fmt::format("'{}' is missing", key));
}

}  // namespace tutti::detail
