#include "workflows/scheduler/masker.hpp"

#include <algorithm>
#include <vector>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "plugins/common/encoding.hpp"
#include "plugins/common/http_client.hpp"

namespace tutti {
namespace {

void add_forms(Strings& forms, const std::string& text) {
  if (text.size() < shortest_secret) return;
  for (const std::string& line : split(text, "\n")) {
    forms.emplace_back(trim(line));
    forms.push_back(replace_all(trim(line), "'", R"('\'')"));
  }
  for (const std::string& quoted :
       {to_json(text), to_json(text, JsonStyle::python), python_repr(text)}) {
    forms.push_back(quoted.substr(1, quoted.size() - 2));
  }
  forms.push_back(url_encode(text));
  // Only whole groups of three bytes, which come out the same whatever follows them. The shorter
  // ones would turn up by chance.
  constexpr std::size_t shortest_encoded = 6;
  for (std::size_t skipped = 0; skipped < 3 && skipped + shortest_encoded <= text.size();
       ++skipped) {
    forms.push_back(to_base64(text.substr(skipped, (text.size() - skipped) / 3 * 3)));
  }
}

void add_strings_in(Strings& forms, const Value& value) {
  if (value.is_string()) {
    add_forms(forms, value.as_string());
  } else if (value.is_list()) {
    for (const Value& item : value.as_list()) add_strings_in(forms, item);
  } else if (value.is_map()) {
    for (const auto& [key, item] : value.as_map()) add_strings_in(forms, item);
  }
}

}  // namespace

Value json_in_secret(const std::string& secret) {
  if (!trim(secret).starts_with('{') && !trim(secret).starts_with('[')) return {};
  try {
    return parse_json(secret);
  } catch (const Error&) {
    return {};
  }
}

void Masker::hide(const std::string& secret) {
  Strings forms;
  add_forms(forms, secret);
  add_strings_in(forms, json_in_secret(secret));
  const std::scoped_lock lock{mutex_};
  for (std::string& form : forms) {
    if (form.size() >= shortest_secret) hidden_.insert(std::move(form));
  }
}

std::string Masker::mask(std::string_view text) const {
  // Mark first and replace afterwards, so that secrets which overlap are both covered whole.
  std::vector<bool> covered(text.size());
  {
    const std::scoped_lock lock{mutex_};
    if (hidden_.empty()) return std::string{text};
    for (const std::string& secret : hidden_) {
      for (auto at = text.find(secret); at != std::string_view::npos;
           at = text.find(secret, at + 1)) {
        std::fill_n(covered.begin() + static_cast<std::ptrdiff_t>(at), secret.size(), true);
      }
    }
  }
  std::string masked;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!covered[at]) {
      masked += text[at];
    } else if (at == 0 || !covered[at - 1]) {
      masked += "****";
    }
  }
  return masked;
}

}  // namespace tutti
