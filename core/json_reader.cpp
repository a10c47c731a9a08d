#include <limits>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/json.hpp"

namespace tutti {
namespace {

/// Receives nlohmann's SAX events.
class ValueBuilder {
 public:
  explicit ValueBuilder(int max_depth) : max_depth_{static_cast<std::size_t>(max_depth)} {}

  Value take() { return std::move(root_); }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) {
    if (value > std::numeric_limits<std::int64_t>::max()) return add(static_cast<double>(value));
    return add(value);
  }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  bool binary(nlohmann::json::binary_t& /*bytes*/) { return add(nullptr); }
  bool start_object(std::size_t /*size*/) { return open(Map{}); }
  bool start_array(std::size_t /*size*/) { return open(List{}); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& name) {
    key_ = std::move(name);
    return true;
  }

  static bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                          const std::exception& error) {
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find("] ") + 2);  // nlohmann's id for the error
    throw invalid(fmt::format("not valid JSON: {:.300}", reason));
  }

 private:
  Value& place(Value value) {
    if (open_.empty()) return root_ = std::move(value);
    Value& parent = *open_.back();
    if (parent.is_list()) return parent.as_list().emplace_back(std::move(value));
    return parent.as_map().set(std::exchange(key_, {}), std::move(value));
  }

  bool add(Value value) {
    place(std::move(value));
    return true;
  }

  bool open(Value container) {
    if (open_.size() == max_depth_) {
      throw invalid(fmt::format("JSON is nested more than {} levels deep", max_depth_));
    }
    open_.push_back(&place(std::move(container)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::size_t max_depth_;
  Value root_;
  std::vector<Value*> open_;
  std::string key_;
};

}  // namespace

Value parse_json(std::string_view text, int max_depth) {
  ValueBuilder builder{max_depth};
  nlohmann::json::sax_parse(text, &builder);
  return builder.take();
}

}  // namespace tutti
