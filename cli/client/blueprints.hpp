#pragma once

#include <string>

#include "cli/client/client.hpp"
#include "cli/local/source.hpp"
#include "cli/local/values.hpp"

// Blueprints on their way to the manager. One that is uploaded for a deployment, with no id given,
// is called NAME~xxxxxx and goes when nothing uses it any more.

namespace tutti::cli {

/// PATH, as it would be uploaded.
struct Package {
  explicit Package(const Arguments& arguments);

  /// Whether the stored blueprint `id` is this very archive, with the same main file.
  [[nodiscard]] bool is_stored_as(Client& client, const std::string& id) const;

  Source source;
  std::string archive;
};

/// A stored blueprint, which is deleted again unless it is kept.
class Upload {
 public:
  /// One that is stored under `id` already is used, and stays. Throws Rejection, with the user's
  /// own paths.
  Upload(Client& client, const Package& package, std::string id);
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload();

  [[nodiscard]] const std::string& id() const { return id_; }
  void print_warnings() const;
  void keep() { kept_ = true; }

 private:
  Client& client_;
  std::string id_;
  Diagnostics warnings_;
  bool kept_ = false;
};

[[nodiscard]] std::string new_blueprint_id(const std::string& deployment);

/// Deletes the blueprints that were uploaded for `deployment`, but for those in use.
void delete_unused_blueprints(Client& client, const std::string& deployment);

/// A plan can be large, so it is asked for only where it is needed.
[[nodiscard]] Value plan_of(Client& client, const std::string& blueprint_id);

/// What value_from_text needs of an input or a parameter, as the API shows it.
[[nodiscard]] std::string type_of(const Value& declaration);

/// `given`, read as the types that a blueprint declares for its inputs.
[[nodiscard]] Map typed_inputs(Client& client, const GivenValues& given,
                               const std::string& blueprint_id);

}  // namespace tutti::cli
