#include "engine/reading/unit.hpp"

#include "engine/reading/report.hpp"

namespace tutti::reading {

std::string Unit::qualify(std::string_view name) const {
  return report->language.qualify(*this, name);
}

}  // namespace tutti::reading
