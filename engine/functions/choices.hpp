#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <unordered_set>

#include "core/value.hpp"

namespace tutti {

/// An index of a list, so that holding many values against it takes linear time. It knows only
/// plain equality: what it lacks may still equal a choice by a language's looser rules.
class Choices {
 public:
  /// `choices` must outlive this.
  explicit Choices(const List& choices) {
    for (const Value& choice : choices) index_.insert(&choice);
  }

  [[nodiscard]] bool contains(const Value& value) const { return index_.contains(&value); }

 private:
  struct Hash {
    std::size_t operator()(const Value* value) const {
      if (value->is_string()) return std::hash<std::string>{}(value->as_string());
      return value->is_number() ? std::hash<double>{}(value->as_number()) : 0;
    }
  };
  struct Equal {
    bool operator()(const Value* left, const Value* right) const { return *left == *right; }
  };

  std::unordered_set<const Value*, Hash, Equal> index_;
};

}  // namespace tutti
