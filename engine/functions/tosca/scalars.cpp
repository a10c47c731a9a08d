#include "engine/functions/tosca/scalars.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>

#include <re2/re2.h>

#include "core/text.hpp"

namespace tutti {
namespace {

ValueType scalar_type(std::string canonical_unit, Map units) {
  return {.base = {.type = "scalar"},
          .units = std::move(units),
          .canonical_unit = std::move(canonical_unit)};
}

/// `unit` with the prefixes from kilo to tera, decimal and binary.
Map with_multiples(Map units, const std::string& unit, double size, const std::string& kilo) {
  units.set(unit, size);
  double decimal = size;
  double binary = size;
  for (const std::string prefix : {"K", "M", "G", "T"}) {
    units.set((prefix == "K" ? kilo : prefix) + unit, decimal *= 1000);
    units.set(std::string{prefix}.append("i").append(unit), binary *= 1024);
  }
  return units;
}

const OrderedMap<ValueType>& scalar_units() {
  static const OrderedMap<ValueType> types{
      {"scalar-unit.size", scalar_type("B", with_multiples({}, "B", 1, "k"))},
      {"scalar-unit.time", scalar_type("s", {{"d", 86400},
                                             {"h", 3600},
                                             {"m", 60},
                                             {"s", 1},
                                             {"ms", 1e-3},
                                             {"us", 1e-6},
                                             {"ns", 1e-9}})},
      {"scalar-unit.frequency",
       scalar_type("Hz", {{"Hz", 1}, {"kHz", 1e3}, {"MHz", 1e6}, {"GHz", 1e9}})},
      {"scalar-unit.bitrate",
       scalar_type("bps", with_multiples(with_multiples({}, "bps", 1, "K"), "Bps", 8, "K"))},
  };
  return types;
}

template <typename Number, typename... Base>
std::optional<Number> whole_number(std::string_view text, Base... base) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number, base...);
  return failure == std::errc{} && end == text.end() ? std::optional{number} : std::nullopt;
}

Value read_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.starts_with("0x")) return whole_number<std::int64_t>(text.substr(2), 16);
  if (text.starts_with("0o")) return whole_number<std::int64_t>(text.substr(2), 8);
  if (const auto integer = whole_number<std::int64_t>(text)) return *integer;
  return whole_number<double>(text);
}

const Map::Entry* find_unit(const Map& units, const std::string& unit, bool any_case) {
  if (const auto position = units.position_of(unit)) return &units.entry(*position);
  if (!any_case) return nullptr;
  const Map::Entry* found = nullptr;
  for (const Map::Entry& entry : units) {
    if (ascii_lower(entry.first) != ascii_lower(unit)) continue;
    // "mbps" is bits, though "MBps" has the same letters.
    if (found == nullptr || (entry.first.ends_with("Bps") && unit.ends_with("Bps"))) found = &entry;
  }
  return found;
}

}  // namespace

const ValueType* find_value_type(std::string_view name, const Plan& plan) {
  const ValueType* declared = plan.value_types.find(name);
  // A 1.x type that derives from a scalar unit has that one's units.
  if (declared != nullptr && declared->base.type.starts_with("scalar-unit.")) {
    return scalar_units().find(declared->base.type);
  }
  return declared != nullptr ? declared : scalar_units().find(name);
}

bool has_strict_values(const Plan& plan) {
  return plan.dialect.starts_with("tosca_2");
}

std::optional<Scalar> read_scalar(const Value& value, const ValueType& type, const Plan& plan) {
  static const RE2 form{
      R"(\s*(0x[[:xdigit:]]+|0o[0-7]+|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(\s*)(\S+)\s*)"};
  std::string number;
  std::string space;
  std::string unit;
  if (type.units.empty() || !value.is_string() ||
      !RE2::FullMatch(value.as_string(), form, &number, &space, &unit)) {
    return std::nullopt;
  }
  const bool lenient = !has_strict_values(plan);
  const Map::Entry* known = find_unit(type.units, unit, lenient);
  Value read = read_number(number);
  if (known == nullptr || !known->second.is_number() || read.is_null()) return std::nullopt;
  if (space.empty() && !lenient) return std::nullopt;
  return Scalar{std::move(read), known->first, known->second.as_number(), &type};
}

std::optional<Scalar> read_any_scalar(const Value& value, const Plan& plan, const Value* other) {
  for (const OrderedMap<ValueType>* types : {&plan.value_types, &scalar_units()}) {
    for (const auto& [name, type] : *types) {
      auto scalar = read_scalar(value, type, plan);
      if (scalar && (other == nullptr || read_scalar(*other, type, plan))) return scalar;
    }
  }
  return std::nullopt;
}

std::optional<double> amount_of(const Value& value, const Plan& plan) {
  if (value.is_number()) return value.as_number();
  const auto scalar = read_any_scalar(value, plan);
  return scalar ? std::optional{scalar->amount()} : std::nullopt;
}

std::partial_ordering Version::compare(const Version& other) const {
  if (numbers != other.numbers) return numbers <=> other.numbers;
  if (qualifier == other.qualifier) return build <=> other.build;
  if (qualifier.empty()) return std::partial_ordering::greater;
  return other.qualifier.empty() ? std::partial_ordering::less : std::partial_ordering::unordered;
}

std::optional<Version> read_version(std::string_view text, bool strict) {
  static const RE2 form{
      R"((\d{1,18})(?:\.(\d{1,18})(?:\.(\d{1,18})(?:\.(\w+)(?:-(\d{1,18}))?)?)?)?)"};
  std::array<std::string, 4> parts;
  Version version;
  if (!RE2::FullMatch({text.data(), text.size()}, form, parts.data(), &parts[1], &parts[2],
                      &version.qualifier, &parts[3]) ||
      (strict && parts[1].empty())) {
    return std::nullopt;
  }
  const auto number = [&](std::size_t at) {
    return whole_number<std::uint64_t>(parts.at(at)).value_or(0);
  };
  version.numbers = {number(0), number(1), number(2)};
  version.build = number(3);
  return version;
}

std::optional<double> read_timestamp(std::string_view text, bool strict) {
  static const RE2 rfc_3339{
      R"(\d{4}-\d\d-\d\d(?:[Tt]\d\d:\d\d:\d\d(?:\.\d+)?(?:[Zz]|[-+]\d\d:\d\d)?)?)"};
  static const RE2 form{R"((\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt]|\s+)(\d\d?):(\d\d):(\d\d(?:\.\d*)?))"
                        R"(\s*(?:[Zz]|([-+])(\d\d?)(?::?(\d\d))?)?)?)"};
  const re2::StringPiece whole{text.data(), text.size()};
  std::array<re2::StringPiece, 10> parts;
  if ((strict && !RE2::FullMatch(whole, rfc_3339)) ||
      !form.Match(whole, 0, whole.size(), RE2::ANCHOR_BOTH, parts.data(), parts.size())) {
    return std::nullopt;
  }
  const auto number = [&](std::size_t at) {
    return whole_number<double>({parts.at(at).data(), parts.at(at).size()}).value_or(0);
  };
  using namespace std::chrono;
  const year_month_day date{year{static_cast<int>(number(1))},
                            month{static_cast<unsigned>(number(2))},
                            day{static_cast<unsigned>(number(3))}};
  if (!date.ok() || number(4) > 23 || number(5) > 59 || number(6) >= 61 || number(8) > 23 ||
      number(9) > 59) {
    return std::nullopt;
  }
  const double offset = (parts[7] == "-" ? -60 : 60) * (number(8) * 60 + number(9));
  const auto midnight = static_cast<double>(sys_days{date}.time_since_epoch().count()) * 86400;
  return midnight + number(4) * 3600 + number(5) * 60 + number(6) - offset;
}

}  // namespace tutti
