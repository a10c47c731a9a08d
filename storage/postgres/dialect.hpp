#pragma once

#include <string>
#include <string_view>

// The store's SQL is written once, in SQLite's spelling. These respell the few words that differ.

namespace tutti::postgres {

/// Numbers the placeholders, and makes LIKE blind to case.
[[nodiscard]] std::string translate_statement(std::string_view statement);

/// Gives columns 64 bits, text the order of its bytes, and triggers their functions.
[[nodiscard]] std::string translate_schema(std::string script);

}  // namespace tutti::postgres
