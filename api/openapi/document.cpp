#include "api/openapi/document.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "core/text.hpp"
#include "core/version.hpp"
#include "embedded/api_areas.hpp"
#include "engine/yaml/read_value.hpp"

namespace tutti::api {
namespace {

const Map& map_or_empty(const Value& value) {
  static const Map empty;
  return value.is_map() ? value.as_map() : empty;
}

Map reference(const std::string& schema) {
  return {{"$ref", "#/components/schemas/" + schema}};
}

Map schema_of_word(const std::string& word) {
  if (word == "any") return {};
  if (word == "time") return {{"type", "string"}, {"format", "date-time"}};
  if (word == "binary") return {{"type", "string"}, {"format", "binary"}};
  if (contains(word, "|")) return {{"type", "string"}, {"enum", split(word, "|")}};
  if (contains(Strings{"string", "integer", "number", "boolean", "object"}, word)) {
    return {{"type", word}};
  }
  return reference(word);
}

/// Nothing beside a reference counts, so one is wrapped first.
Map with(Map schema, const char* keyword, Value value) {
  if (schema.contains("$ref")) schema = Map{{"allOf", List{Value{schema}}}};
  schema.set(keyword, std::move(value));
  return schema;
}

struct Field {
  explicit Field(const std::string& written)
      : is_required{written.ends_with('!')},
        name{written.substr(0, written.size() - (is_required ? 1 : 0))} {}

  bool is_required;
  std::string name;
};

Map schema_of(const Value& type);

Map schema_of_object(const Map& fields) {
  Map properties;
  Strings required;
  for (const auto& [written, type] : fields) {
    if (written == "+") continue;
    const Field field{written};
    Map schema = schema_of(type);
    if (field.is_required) required.push_back(field.name);
    if (!field.is_required) schema = with(std::move(schema), "nullable", true);
    properties.set(field.name, std::move(schema));
  }
  Map schema{{"type", "object"}, {"properties", std::move(properties)}};
  if (!required.empty()) schema.set("required", required);
  if (!fields.contains("+")) return schema;
  List parts;
  for (const std::string& name : split(fields.get("+").as_string(), " ")) {
    parts.emplace_back(reference(name));
  }
  parts.emplace_back(std::move(schema));
  return {{"allOf", std::move(parts)}};
}

Map schema_of(const Value& type) {
  if (type.is_map()) return schema_of_object(type.as_map());
  if (type.is_list()) return {{"type", "array"}, {"items", schema_of(type.as_list().at(0))}};
  const std::string& text = type.as_string();
  const std::size_t space = text.find(' ');
  const Map schema = schema_of_word(text.substr(0, space));
  return space == std::string::npos ? schema : with(schema, "description", text.substr(space + 1));
}

Map content(const std::string& media_type, const Value& type) {
  return {{media_type, Map{{"schema", schema_of(type)}}}};
}

std::string media_type_of(const Value& type) {
  const bool is_binary = type.is_string() && type.as_string().starts_with("binary");
  return is_binary ? "application/octet-stream" : "application/json";
}

void add_parameters(List& parameters, const char* place, const Value& fields) {
  for (const auto& [written, type] : map_or_empty(fields)) {
    const Field field{written};
    parameters.emplace_back(Map{{"name", field.name},
                                {"in", place},
                                {"required", field.is_required},
                                {"schema", schema_of(type)}});
  }
}

List parameters_of(const http::Router::Route& route, const Value& described) {
  Map names;
  for (const std::string& segment : route.segments) {
    if (segment.starts_with('{')) names.set(segment.substr(1, segment.size() - 2) + "!", "string");
  }
  Map query = map_or_empty(described["query"]);
  if (described["lists"].truthy()) {
    const Map of_lists{{"_include", "string Only these fields, separated by commas"},
                       {"_sort", List{"string A field, after a minus sign to descend"}},
                       {"_size", "integer"},
                       {"_offset", "integer"},
                       {"_search", "string Part of the id, in any case"},
                       {"_get_all_results", "boolean Ignore _size and _offset"},
                       {"_all_tenants", "boolean"}};
    for (const auto& [name, type] : of_lists) query.set(name, type);
  }
  List parameters;
  add_parameters(parameters, "path", names);
  add_parameters(parameters, "query", query);
  add_parameters(parameters, "header", described["headers"]);
  return parameters;
}

Map responses_of(const Value& described) {
  Value type = described["returns"];
  if (const Value& item = described["lists"]; item.truthy()) {
    type = Map{{"items!", List(1, item)}, {"metadata!", "ListMetadata"}};
  }
  Map success{{"description", "Success"}};
  if (!type.is_null()) {
    const Value& media_type = described["media_type"];
    success.set("content",
                content(media_type.truthy() ? media_type.as_string() : media_type_of(type), type));
  }
  const Value& status = described["status"];
  return {{status.truthy() ? std::to_string(status.as_integer()) : "200", std::move(success)},
          {"default", Map{{"$ref", "#/components/responses/Failure"}}}};
}

/// "get_deployments_by_id_outputs"
std::string operation_id(const http::Router::Route& route) {
  std::string id = ascii_lower(route.method) + replace_all(route.path, "{", "by/");
  std::erase(id, '}');
  std::ranges::replace_if(
      id, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return id;
}

Map operation_of(const http::Router::Route& route, const Value& described) {
  Map operation{{"operationId", operation_id(route)}};
  for (const char* key : {"tags", "summary", "description"}) {
    if (described[key].truthy()) operation.set(key, described[key]);
  }
  if (described["public"].truthy()) operation.set("security", List{});
  operation.set("parameters", parameters_of(route, described));
  if (const Value& body = described["body"]; !body.is_null()) {
    operation.set("requestBody", Map{{"content", content(media_type_of(body), body)}});
  }
  operation.set("responses", responses_of(described));
  return operation;
}

Map components_with(Map schemas) {
  const Map failure{{"description", "The message names the cause"},
                    {"content", content("application/json", "Error")}};
  const Map schemes{
      {"password", Map{{"type", "http"}, {"scheme", "basic"}}},
      {"bearer", Map{{"type", "http"}, {"scheme", "bearer"}}},
      {"token", Map{{"type", "apiKey"}, {"in", "header"}, {"name", "Authentication-Token"}}}};
  return {{"schemas", std::move(schemas)},
          {"responses", Map{{"Failure", failure}}},
          {"securitySchemes", schemes}};
}

}  // namespace

Map openapi_document(const http::Router& router) {
  const Value areas = read_yaml_value(embedded::api_areas(), "the API's description");
  Map schemas;
  Map described;
  for (const auto& [area, parts] : areas.as_map()) {
    for (const auto& [name, type] : map_or_empty(parts["schemas"])) {
      schemas.set(name, schema_of(type));
    }
    for (const auto& [route, description] : map_or_empty(parts["routes"])) {
      described.set(route, with(description.as_map(), "tags", Strings{area}));
    }
  }

  OrderedMap<Map> by_path;
  for (const http::Router::Route& route : router.routes()) {
    const Value& description = described.get(route.method + " " + route.path);
    by_path[route.path].set(ascii_lower(route.method),
                            operation_of(route, map_or_empty(description)));
  }
  Map paths;
  for (const auto& [path, operations] : by_path) paths.set(path, operations);

  List security;
  for (const char* scheme : {"password", "bearer", "token"}) {
    security.emplace_back(Map{{scheme, List{}}});
  }
  const Map info{
      {"title", "Tutti"},
      {"version", version()},
      {"description",
       "The header Tenant chooses the tenant. A list also takes FIELD=VALUE as a filter."}};
  return {{"openapi", "3.0.3"},
          {"info", info},
          {"servers", List{Value{Map{{"url", router.prefix()}}}}},
          {"security", std::move(security)},
          {"paths", std::move(paths)},
          {"components", components_with(std::move(schemas))}};
}

}  // namespace tutti::api
