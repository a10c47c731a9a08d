#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tutti {
namespace detail {

/// Key to position. It is no template, so its hash table is compiled once. It holds no keys, and
/// asks its map for them.
class KeyIndex {
 public:
  using KeyAt = const std::string& (*)(const void* map, std::size_t position);

  KeyIndex() noexcept;
  KeyIndex(const KeyIndex& other);
  KeyIndex(KeyIndex&& other) noexcept;
  KeyIndex& operator=(const KeyIndex& other);
  KeyIndex& operator=(KeyIndex&& other) noexcept;
  ~KeyIndex();

  [[nodiscard]] bool in_use() const { return table_ != nullptr; }
  [[nodiscard]] std::optional<std::size_t> find(std::string_view key, const void* map,
                                                KeyAt key_at) const;
  /// Gives a new key the next position.
  void add(std::string_view key);

 private:
  struct Table;
  std::unique_ptr<Table> table_;
};

[[noreturn]] void throw_missing_key(std::string_view key);

}  // namespace detail

/// A map from names that remembers the order in which they were added, as YAML and JSON documents
/// do. Adding or erasing an entry invalidates pointers to the others. Keys must not be changed
/// through an iterator.
template <typename T>
class OrderedMap {
 public:
  using Entry = std::pair<std::string, T>;

  OrderedMap() = default;
  OrderedMap(std::initializer_list<Entry> entries) {
    reserve(entries.size());
    for (const auto& [key, value] : entries) set(key, value);
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] auto begin() { return entries_.begin(); }
  [[nodiscard]] auto end() { return entries_.end(); }

  void reserve(std::size_t size) { entries_.reserve(size); }

  /// How many entries were added before `key`.
  [[nodiscard]] std::optional<std::size_t> position_of(std::string_view key) const {
    if (index_.in_use()) return index_.find(key, this, key_at);
    for (std::size_t position = 0; position < entries_.size(); ++position) {
      if (entries_[position].first == key) return position;
    }
    return std::nullopt;
  }
  [[nodiscard]] const Entry& entry(std::size_t position) const { return entries_[position]; }
  [[nodiscard]] bool contains(std::string_view key) const { return position_of(key).has_value(); }

  [[nodiscard]] const T* find(std::string_view key) const {
    const auto position = position_of(key);
    return position ? &entries_[*position].second : nullptr;
  }
  [[nodiscard]] T* find(std::string_view key) {
    return const_cast<T*>(std::as_const(*this).find(key));
  }

  /// Throws Error when `key` is absent.
  [[nodiscard]] const T& at(std::string_view key) const {
    const T* value = find(key);
    if (value == nullptr) detail::throw_missing_key(key);
    return *value;
  }
  [[nodiscard]] T& at(std::string_view key) { return const_cast<T&>(std::as_const(*this).at(key)); }

  /// The value of `key`, or a default one that is not added.
  [[nodiscard]] const T& get(std::string_view key) const {
    static const T absent{};
    const T* value = find(key);
    return value != nullptr ? *value : absent;
  }

  /// The value of `key`, added as a default one if absent.
  T& operator[](std::string_view key) {
    T* value = find(key);
    return value != nullptr ? *value : append(std::string{key}, T{});
  }

  /// A key that is already there keeps its place.
  T& set(std::string key, T value) {
    if (T* present = find(key)) return *present = std::move(value);
    return append(std::move(key), std::move(value));
  }

  /// Linear in the size of the map: erase many with erase_if.
  bool erase(std::string_view key) {
    const auto position = position_of(key);
    if (!position) return false;
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(*position));
    reindex();
    return true;
  }

  /// `unwanted` takes an Entry.
  template <typename Predicate>
  void erase_if(Predicate unwanted) {
    if (std::erase_if(entries_, unwanted) > 0) reindex();
  }

  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> keys;
    keys.reserve(entries_.size());
    for (const Entry& entry : entries_) keys.push_back(entry.first);
    return keys;
  }

  /// Order does not count.
  friend bool operator==(const OrderedMap& left, const OrderedMap& right) {
    if (left.size() != right.size()) return false;
    for (const auto& [key, value] : left) {
      const T* other = right.find(key);
      if (other == nullptr || !(*other == value)) return false;
    }
    return true;
  }

 private:
  /// Up to this size a scan is quicker than a hash.
  static constexpr std::size_t small = 24;

  static const std::string& key_at(const void* map, std::size_t position) {
    return static_cast<const OrderedMap*>(map)->entries_[position].first;
  }

  T& append(std::string&& key, T&& value) {
    entries_.emplace_back(std::move(key), std::move(value));
    if (index_.in_use()) {
      index_.add(entries_.back().first);
    } else if (entries_.size() > small) {
      reindex();
    }
    return entries_.back().second;
  }

  void reindex() {
    index_ = {};
    if (entries_.size() <= small) return;
    for (const Entry& entry : entries_) index_.add(entry.first);
  }

  std::vector<Entry> entries_;
  detail::KeyIndex index_;
};

}  // namespace tutti
