#include "plugins/occi/step.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::occi {
namespace {

std::string choices(std::string_view wanted, Strings terms) {
  constexpr std::size_t most = 20;
  if (std::string hint = did_you_mean(wanted, terms); !hint.empty()) return hint;
  if (terms.empty()) return "it has none";
  if (terms.size() > most) {
    terms.resize(most);
    terms.emplace_back("...");
  }
  return "it has " + join(terms, ", ");
}

}  // namespace

Client& Step::client() {
  if (!client_) client_.emplace(attempt);
  return *client_;
}

cloud::Pace Step::pace() const {
  for (const std::string& name : inputs.all().keys()) {
    if (name.ends_with("_retry_interval")) return {from_seconds(inputs.number(name).value_or(0))};
  }
  return {};
}

Category Step::kind(std::string_view term) {
  const std::string id = fmt::format("{}#{}", infrastructure, term);
  for (const Category& category : model()) {
    if (category.id() == id && category.fields.contains("location")) return category;
  }
  cloud::refuse(fmt::format("the server's model has no kind '{}'", term));
}

std::string Step::collection(std::string_view term) {
  const std::string url = client().url_of(kind(term).fields.get("location"));
  return url.ends_with('/') ? url : url + "/";
}

Category Step::mixin(const Options& options, std::string_view key, std::string_view parent) {
  const std::string wanted = options.required(key);
  const std::string_view term = last_part(wanted);
  Strings terms;
  for (const Category& category : model()) {
    // A server without templates has only their parent to choose.
    const bool is_choice = category.derives_from(parent) || category.term == parent;
    if (contains(wanted, "://") ? category.id() == wanted : is_choice && category.term == term) {
      return category;
    }
    if (category.derives_from(parent)) terms.push_back(category.term);
  }
  options.refuse(key, fmt::format("is '{}', which the server does not offer; {}", wanted,
                                  choices(term, terms)));
}

bool Step::knows(const Category& category) {
  return std::ranges::any_of(model(),
                             [&](const Category& each) { return each.id() == category.id(); });
}

const std::vector<Category>& Step::model() {
  if (!model_) model_ = client().model();
  return model_->categories;
}

}  // namespace tutti::occi
