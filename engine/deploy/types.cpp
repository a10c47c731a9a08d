#include "engine/deploy/types.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/pattern.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/key_path.hpp"

namespace tutti {
namespace {

class Conformer {
 public:
  Conformer(const OrderedMap<Parameters>& data_types, std::string_view subject)
      : data_types_{data_types}, subject_{subject} {}

  Problems take_problems() { return std::move(problems_); }

  /// `inherited` is the default of the field that `value` fills, which it is merged over.
  void visit(Value& value, const std::string& type, const std::string& item_type,
             const Value& inherited) {
    if (is_call(value)) return;
    if (!has_type(value, type, data_types_)) {
      report_mismatch(value, type);
    } else if (const Parameters* fields = data_types_.find(type)) {
      if (contains(open_types_, type)) return;  // It contains itself, which the parser reports.
      open_types_.push_back(type);
      visit_fields(value.as_map(), type, *fields, inherited);
      open_types_.pop_back();
    } else if (type == "list" && !item_type.empty()) {
      std::size_t position = 0;
      for (Value& item : value.as_list()) {
        path_.emplace_back(position++);
        visit(item, item_type, "", {});
        path_.pop_back();
      }
    }
  }

 private:
  [[nodiscard]] std::string here() const {
    if (path_.empty()) return std::string{subject_};
    const std::string keys = path_text("", path_);
    return fmt::format("{}, at {},", subject_, keys.substr(keys.starts_with('.') ? 1 : 0));
  }

  void report_mismatch(const Value& value, const std::string& type) {
    const bool bad_regex = type == "regex" && value.is_string();
    problems_.push_back({path_, bad_regex
                                    ? fmt::format("{} is not a valid regular expression", here())
                                    : fmt::format("{} must be of type {}, but is {}", here(), type,
                                                  describe(value.kind()))});
  }

  void visit_fields(Map& map, const std::string& type, const Parameters& fields,
                    const Value& inherited) {
    Strings misspelt;  // They are reported as unknown, so not as missing too.
    for (const auto& entry : map) {
      if (fields.contains(entry.first)) continue;
      const Strings names = fields.keys();
      if (const std::string* meant = nearest_name(entry.first, names)) misspelt.push_back(*meant);
      Problem unknown{path_,
                      fmt::format("{} has a field '{}', which type {} does not declare", here(),
                                  entry.first, type),
                      did_you_mean(entry.first, names)};
      unknown.path.emplace_back(entry.first);
      problems_.push_back(std::move(unknown));
    }
    const bool external = map.get("use_external_resource").truthy();
    for (const auto& [name, field] : fields) {
      const Value* fallback = is_call(inherited) ? nullptr : inherited.find(name);
      if (fallback == nullptr && field.default_value) fallback = &*field.default_value;
      if (!map.contains(name) && fallback != nullptr) map.set(name, *fallback);
      if (Value* value = map.find(name)) {
        path_.emplace_back(name);
        visit(*value, field.type, field.item_type, fallback != nullptr ? *fallback : Value{});
        path_.pop_back();
      } else if (field.required && !external && !contains(misspelt, name)) {
        problems_.push_back({path_, fmt::format("{} lacks the required field '{}'", here(), name)});
      }
    }
  }

  const OrderedMap<Parameters>& data_types_;
  std::string_view subject_;
  Strings open_types_;
  List path_;
  Problems problems_;
};

}  // namespace

bool is_manager_type(std::string_view type) {
  static const Strings types{"blueprint_id",  "deployment_id", "capability_value",
                             "scaling_group", "node_id",       "node_type",
                             "node_instance", "secret_key",    "operation_name"};
  return contains(types, type);
}

bool has_type(const Value& value, std::string_view type, const OrderedMap<Parameters>& data_types) {
  if (type == "integer") return value.is_integer();
  if (type == "float") return value.is_number();
  if (type == "boolean") return value.is_bool();
  if (type == "list") return value.is_list();
  if (type == "regex") return value.is_string() && is_regex(value.as_string());
  return value.is_map() || (type != "dict" && !data_types.contains(type));
}

Problems conform(Value& value, const Parameter& parameter, const OrderedMap<Parameters>& data_types,
                 std::string_view subject) {
  Conformer conformer{data_types, subject};
  conformer.visit(value, parameter.type, parameter.item_type, {});
  return conformer.take_problems();
}

}  // namespace tutti
