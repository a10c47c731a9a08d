#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/yaml/quirks.hpp"

namespace tutti::yaml {

/// A text with some pieces spelled another way, which knows where each character came from.
class Respelling {
 public:
  explicit Respelling(std::string_view original) : original_{original} {}

  /// Pieces are replaced from left to right. The text between them must be ASCII.
  void replace(std::size_t offset, std::size_t length, std::string_view spelling);
  void finish();

  [[nodiscard]] std::string_view text() const { return shifts_.empty() ? original_ : text_; }

  /// The offset in the original's bytes for an index of text()'s characters.
  [[nodiscard]] std::size_t offset_of(std::size_t index) const;

 private:
  /// Where the two texts go on alike.
  struct Shift {
    std::uint32_t index = 0;
    std::uint32_t offset = 0;
  };

  std::string_view original_;
  std::string text_;
  std::vector<Shift> shifts_;
};

/// `text` with its quirks spelled so that libyaml reads what they mean.
[[nodiscard]] Respelling respell_for_libyaml(std::string_view text,
                                             const std::vector<Quirk>& quirks);

/// A scalar of that text, with the characters back for which it had stand-ins. If it had any, the
/// result lies in `buffer`.
[[nodiscard]] std::string_view without_stand_ins(std::string_view scalar, std::string& buffer);

}  // namespace tutti::yaml
