#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/http/message.hpp"
#include "cli/arguments.hpp"
#include "core/files.hpp"
#include "core/time.hpp"
#include "core/value.hpp"

namespace tutti {
class Manager;
}

namespace tutti::cli {

using Query = std::vector<std::pair<std::string, std::string>>;

/// "/deployments/NAME", whatever is in the name.
[[nodiscard]] std::string path_of(std::string_view collection, std::string_view name);

/// A string; empty for null.
[[nodiscard]] std::string text_of(const Value& value);

/// The daemon to use; empty for none.
[[nodiscard]] std::string daemon_url(const Arguments& arguments);

/// The REST API, of a daemon or of a manager in this process. A refusal is thrown as the Error or
/// the Rejection that the manager met.
class Client {
 public:
  enum class Purpose { records, workflows };

  /// Without a daemon, only one process at a time may open a data folder for workflows.
  explicit Client(const Arguments& arguments, Purpose purpose = Purpose::records);
  ~Client();

  [[nodiscard]] Value get(const std::string& path, const Query& query = {});
  [[nodiscard]] std::optional<Value> find(const std::string& path, const Query& query = {});
  /// All the items, unless the query has a `_size`.
  [[nodiscard]] List list(const std::string& path, Query query = {});
  Value put(const std::string& path, const Value& body);
  Value post(const std::string& path, const Value& body);
  Value patch(const std::string& path, const Value& body, const Query& query = {});
  void remove(const std::string& path, const Query& query = {}, const Value& body = {});

  Value upload(const std::string& path, const Query& query, std::string bytes);
  [[nodiscard]] std::string download(const std::string& path);

  [[nodiscard]] bool is_embedded() const { return manager_ != nullptr; }
  /// Empty with a daemon.
  [[nodiscard]] const Path& data_folder() const { return data_folder_; }

  /// Whether an execution that reads as active may be running in another process. If not, it was
  /// interrupted.
  [[nodiscard]] bool others_run_workflows() const;

  /// Stops the workflows that run in this process. Any thread may call it.
  void shut_down(Duration grace);

 private:
  std::string send(std::string method, const std::string& path, const Query& query,
                   std::string body = {});

  Purpose purpose_;
  Path data_folder_;
  std::unique_ptr<Manager> manager_;
  http::Handler handler_;
};

}  // namespace tutti::cli
