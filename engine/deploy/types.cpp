#include "engine/deploy/types.hpp"

#include "core/text.hpp"
#include "engine/deploy/findings.hpp"
#include "engine/deploy/pattern.hpp"
#include "engine/functions/call.hpp"

namespace tutti {
namespace {

class Conformer {
 public:
  Conformer(const OrderedMap<Parameters>& data_types, Findings& findings)
      : data_types_{data_types}, findings_{findings} {}

  /// `inherited` is the default of the field that `value` fills, which it is merged over.
  void visit(Value& value, const std::string& type, const std::string& item_type,
             const Value* inherited) {
    if (is_call(value)) return;
    if (!has_type(value, type, data_types_)) {
      if (type == "regex" && value.is_string())
        return findings_.add("is not a valid regular expression");
      findings_.add_mismatch(value, type);
    } else if (const Parameters* fields = data_types_.find(type)) {
      if (contains(open_types_, type)) return;  // It contains itself, which the parser reports.
      open_types_.push_back(type);
      visit_fields(value.as_map(), type, *fields, inherited);
      open_types_.pop_back();
    } else if (type == "list" && !item_type.empty()) {
      std::size_t position = 0;
      for (Value& item : value.as_list()) {
        findings_.enter(position++);
        visit(item, item_type, "", nullptr);
        findings_.leave();
      }
    }
  }

 private:
  void visit_fields(Map& map, const std::string& type, const Parameters& fields,
                    const Value* inherited) {
    const Strings misspelt = findings_.add_undeclared(map, fields, type);
    const bool external = may_be_external(map, fields.get(external_flag), inherited);
    for (const auto& [name, field] : fields) {
      const Value* fallback = fallback_for(name, field, inherited);
      if (!map.contains(name) && fallback != nullptr) map.set(name, *fallback);
      if (Value* value = map.find(name)) {
        findings_.enter(name);
        visit(*value, field.type, field.item_type, fallback);
        findings_.leave();
      } else if (field.required && !external && !contains(misspelt, name)) {
        findings_.add_missing(name);
      }
    }
  }

  const OrderedMap<Parameters>& data_types_;
  Findings& findings_;
  Strings open_types_;
};

}  // namespace

const Strings& manager_types() {
  static const Strings types{"blueprint_id",  "deployment_id", "capability_value",
                             "scaling_group", "node_id",       "node_type",
                             "node_instance", "secret_key",    "operation_name"};
  return types;
}

bool is_manager_type(std::string_view type) {
  return contains(manager_types(), type);
}

bool has_type(const Value& value, std::string_view type, const OrderedMap<Parameters>& data_types) {
  if (type == "integer") return value.is_integer();
  if (type == "float") return value.is_number();
  if (type == "boolean") return value.is_bool();
  if (type == "list") return value.is_list();
  if (type == "regex") return value.is_string() && is_regex(value.as_string());
  return value.is_map() || (type != "dict" && !data_types.contains(type));
}

const Value* fallback_for(std::string_view name, const Parameter& field, const Value* inherited) {
  const bool has_fields = inherited != nullptr && !is_call(*inherited);
  if (const Value* value = has_fields ? inherited->find(name) : nullptr) return value;
  return field.default_value ? &*field.default_value : nullptr;
}

bool may_be_external(const Map& given, const Parameter& flag, const Value* inherited) {
  const Value* value = given.find(external_flag);
  if (value == nullptr) value = fallback_for(external_flag, flag, inherited);
  return value != nullptr && value->truthy();
}

Problems conform(Value& value, const Parameter& parameter, const OrderedMap<Parameters>& data_types,
                 std::string_view subject) {
  Findings findings{subject};
  Conformer{data_types, findings}.visit(value, parameter.type, parameter.item_type, nullptr);
  return findings.take();
}

}  // namespace tutti
