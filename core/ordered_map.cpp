#include "core/ordered_map.hpp"

#include <cstdint>
#include <functional>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti::detail {
namespace {

std::uint32_t hash_of(std::string_view key) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(key));
}

}  // namespace

/// Open addressing, at most half full. A key lies at its hash, or in the first free slot after.
struct KeyIndex::Table {
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = 0;  ///< The position, counted from 1; 0 in a free slot.
  };

  [[nodiscard]] std::size_t wrap(std::size_t at) const { return at & (slots.size() - 1); }

  void place(Slot slot) {
    std::size_t at = wrap(slot.hash);
    while (slots[at].number != 0) at = wrap(at + 1);
    slots[at] = slot;
  }

  void grow() {
    for (const Slot slot : std::exchange(slots, std::vector<Slot>(2 * slots.size()))) {
      if (slot.number != 0) place(slot);
    }
  }

  std::vector<Slot> slots = std::vector<Slot>(64);
  std::uint32_t size = 0;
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

std::optional<std::size_t> KeyIndex::find(std::string_view key, const void* map,
                                          KeyAt key_at) const {
  const std::uint32_t hash = hash_of(key);
  for (std::size_t at = table_->wrap(hash);; at = table_->wrap(at + 1)) {
    const Table::Slot slot = table_->slots[at];
    if (slot.number == 0) return std::nullopt;
    if (slot.hash == hash && key_at(map, slot.number - 1) == key) return slot.number - 1;
  }
}

void KeyIndex::add(std::string_view key) {
  if (!table_) table_ = std::make_unique<Table>();
  if (table_->size == table_->slots.size() / 2) table_->grow();
  table_->place({hash_of(key), ++table_->size});
}

void throw_missing_key(std::string_view key) {
  throw invalid(fmt::format("'{}' is missing", key));
}

}  // namespace tutti::detail
