#pragma once

#include <new>
#include <string_view>

#include <yaml.h>

namespace tutti::yaml {

/// Owns a parser of libyaml's and the last thing that it gave. One parser gives either events or
/// tokens. Its marks count characters, not bytes.
class Libyaml {
 public:
  /// `text` is UTF-8, and must outlive this.
  explicit Libyaml(std::string_view text) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc{};
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
  }
  Libyaml(const Libyaml&) = delete;
  Libyaml& operator=(const Libyaml&) = delete;
  ~Libyaml() {
    yaml_event_delete(&event_);
    yaml_token_delete(&token_);
    yaml_parser_delete(&parser_);
  }

  /// Null at a syntax error, which state() then describes.
  [[nodiscard]] const yaml_event_t* next_event() {
    yaml_event_delete(&event_);
    return succeeded(yaml_parser_parse(&parser_, &event_)) ? &event_ : nullptr;
  }
  [[nodiscard]] const yaml_token_t* next_token() {
    yaml_token_delete(&token_);
    return succeeded(yaml_parser_scan(&parser_, &token_)) ? &token_ : nullptr;
  }

  [[nodiscard]] const yaml_parser_t& state() const { return parser_; }

 private:
  [[nodiscard]] bool succeeded(int result) const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc{};
    return result != 0;
  }

  yaml_parser_t parser_{};
  yaml_event_t event_{};
  yaml_token_t token_{};
};

}  // namespace tutti::yaml
