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

  Source source;
  std::string archive;
};

/// A stored blueprint, which is deleted again unless it is kept.
class Upload {
 public:
  /// Throws Rejection, with the user's own paths.
  Upload(Client& client, const Package& package, const std::string& id);
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload();

  [[nodiscard]] const Value& blueprint() const { return blueprint_; }
  void print_warnings() const;
  void keep() { kept_ = true; }

 private:
  Client& client_;
  const Package& package_;
  std::string path_;
  Value blueprint_;
  bool kept_ = false;
};

[[nodiscard]] std::string new_blueprint_id(const std::string& deployment);

/// Deletes the blueprints that were uploaded for `deployment`, but for those in use.
void delete_unused_blueprints(Client& client, const std::string& deployment);

/// `given`, read as the types that a blueprint declares for its inputs.
[[nodiscard]] Map typed_inputs(const GivenValues& given, const Value& blueprint);

}  // namespace tutti::cli
