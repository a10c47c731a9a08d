#include "core/random.hpp"

#include <cstdint>
#include <vector>

#include <sodium.h>

#include <fmt/format.h>

namespace tutti {

std::string random_text(std::size_t length, std::string_view alphabet) {
  std::vector<std::uint64_t> numbers(length);
  randombytes_buf(numbers.data(), numbers.size() * sizeof(std::uint64_t));
  std::string text;
  for (const std::uint64_t number : numbers) text += alphabet[number % alphabet.size()];
  return text;
}

std::string random_uuid() {
  const std::string hex = random_text(30, "0123456789abcdef");
  return fmt::format("{}-{}-4{}-{}{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                     random_text(1, "89ab"), hex.substr(15, 3), hex.substr(18));
}

}  // namespace tutti
