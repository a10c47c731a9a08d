// Any requests get answers that are well formed, and never a 500. The routes and the store are
// real; no workflow runs, and nothing is fetched.
//
// An input is up to four requests, with an empty line between them. Each is "METHOD PATH", then
// lines of "name: value", then its body. EXECUTION, INSTANCE and ARCHIVE stand for what cannot be
// guessed.

#include <optional>

#include "api/api.hpp"
#include "api/http/conditional.hpp"
#include "api/http/wire.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/archive/archive.hpp"
#include "tests/fuzz/target.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view blueprint = R"(
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
inputs:
  size: {type: integer, default: 1}
node_templates:
  db: {type: cloudify.nodes.Root}
  app:
    type: cloudify.nodes.Root
    relationships: [{type: cloudify.relationships.depends_on, target: db}]
outputs:
  size: {value: {get_input: size}}
capabilities:
  key: {value: {get_secret: shop}}
)";

constexpr std::string_view first_requests = R"(PUT /blueprints/shop
ARCHIVE

PUT /secrets/shop
{"value": "hush"}

PUT /sites/shop
{"location": "1,2"}

PUT /filters/deployments/shop
{"filter_rules": [{"key": "env", "values": ["a"], "operator": "any_of", "type": "label"}]}

PUT /deployments/shop
{"blueprint_id": "shop", "labels": [{"env": "a"}]}

PUT /deployments/busy
{"blueprint_id": "shop", "labels": [{"csys-obj-parent": "shop"}]}

PUT /deployment-groups/shop
{"blueprint_id": "shop", "deployment_ids": ["shop"]}

PUT /execution-schedules/shop?deployment_id=shop
{"workflow_id": "install", "since": "2100-01-01T00:00:00.000Z", "recurrence": "1d"}

PUT /webhooks/shop
{"url": "http://127.0.0.1:1/"}

POST /tenants/shop

PUT /users
{"username": "shop", "password": "a password", "role": "default"}

POST /executions
{"deployment_id": "busy", "workflow_id": "install"})";

/// A manager whose scheduler never starts.
struct Daemon {
  explicit Daemon(const Path& folder)
      : manager{{.data_folder = folder, .imports = {.offline = true}}, {}} {
    manager.shut_down({});  // so that no request waits for an execution
  }

  Manager manager;
  api::Api trusting{manager, api::Api::Access::trusted};
  api::Api checking{manager, api::Api::Access::credentials};
};

class Rig {
 public:
  Rig() {
    const Path source = scratch_.path() / "shop";
    make_private_folder(source);
    write_file(source / "blueprint.yaml", blueprint);
    words_.set("ARCHIVE", pack_folder(source));
    daemon_.emplace(original_);
    for (const std::string& text : split(first_requests, "\n\n")) {
      require(ask(text).status < 300, "the store can be filled");
    }
    words_.set("EXECUTION", first_id("GET /executions?workflow_id=install"));
    words_.set("INSTANCE", first_id("GET /node-instances?deployment_id=shop"));
    daemon_.reset();
  }

  /// Every input meets the same store, so that a finding can be repeated.
  void play(std::string_view input) {
    if (!daemon_) {
      const Path copy = scratch_.path() / "copy";
      fs::remove_all(copy);
      make_private_folder(copy);
      for (const char* name : {"tutti.db", "secret.key"}) fs::copy(original_ / name, copy / name);
      daemon_.emplace(copy);
    }
    Strings texts = split(input, "\n\n");
    texts.resize(std::min<std::size_t>(texts.size(), 4));
    bool has_changed = false;
    for (const std::string& text : texts) {
      has_changed |= ask(text).status < 300 && !text.starts_with("GET ");
    }
    if (has_changed) daemon_.reset();
  }

 private:
  [[nodiscard]] std::string fill_in(std::string text) const {
    for (const auto& [word, meaning] : words_) text = replace_all(text, word, meaning);
    return text;
  }

  [[nodiscard]] http::Request request_from(const std::string& text) const {
    Strings lines = split(text, "\n");
    const std::size_t space = std::min(lines[0].find(' '), lines[0].size());
    http::Request request{lines[0].substr(0, space),
                          "/api/v3.1" + fill_in(std::string{trim(lines[0].substr(space))}),
                          {{"content-type", "application/json"}}};
    auto line = lines.begin() + 1;
    for (; line != lines.end() && contains(*line, ": ") && !line->starts_with('{'); ++line) {
      const std::size_t colon = line->find(": ");
      request.headers.set(line->substr(0, colon), line->substr(colon + 2));
    }
    request.body = fill_in(join({line, lines.end()}, "\n"));
    return request;
  }

  http::Response ask(const std::string& text) {
    const http::Request request = request_from(text);
    const bool logs_in =
        request.headers.contains("authorization") || request.headers.contains("cookie");
    http::Response response = (logs_in ? daemon_->checking : daemon_->trusting).handle(request);
    http::make_conditional(request, response);
    require(response.status != 500, "a client's mistake is no internal error");
    if (response.status >= 400) {
      require(parse_json(response.body)["error_code"].is_string(), "a refusal has a code");
    } else if (response.headers.get("content-type") == "application/json") {
      static_cast<void>(parse_json(response.body));
    }
    return response;
  }

  std::string first_id(const std::string& text) {
    return parse_json(ask(text).body)["items"].as_list().at(0)["id"].as_string();
  }

  TemporaryFolder scratch_;
  Path original_ = scratch_.path() / "original";
  OrderedMap<std::string> words_;
  std::optional<Daemon> daemon_;
};

/// The same bytes as they would come from a socket.
void read_as_http(std::string bytes) {
  const http::Limits limits{.header_size = 1000, .body_size = 1000};
  const Path no_spool;
  http::RequestReader reader{limits, no_spool};
  try {
    while (!reader.is_done() && reader.take(bytes)) continue;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::invalid) throw;
  }
}

}  // namespace

void fuzz(std::string_view bytes) {
  static Rig rig;
  read_as_http(std::string{bytes});
  rig.play(bytes);
}

}  // namespace tutti
