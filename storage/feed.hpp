#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "storage/history.hpp"
#include "storage/reach.hpp"
#include "storage/statuses.hpp"
#include "storage/table.hpp"

namespace tutti {

/// How far a reader of the Feed has come.
struct FeedCursor {
  Key event = 0;
  Key change = 0;
};

/// What a reader wants to hear of.
struct Interest {
  Reach reach;
  std::string deployment_id;  ///< Empty for any.
  std::string execution_id;   ///< Likewise. It implies its deployment.

  bool events = true;
  bool logs = true;
  bool instances = true;
  bool executions = true;
  bool deployments = true;
};

/// Every event since a cursor; and what has changed since, once each and as it is now.
struct News {
  struct Instance {
    std::string id;
    std::string deployment_id;
    std::string node;  ///< Empty if it is gone, like the rest.
    std::string state;
    std::int64_t version = 0;
  };
  struct Execution {
    std::string deployment_id;
    ExecutionProgress progress;
  };
  struct Deletion {
    std::string id;
    std::string tenant;
  };

  std::vector<EventRecord> events;
  std::vector<Deletion> deletions;  ///< Of deployments. The same id may have been taken again.
  std::vector<Instance> instances;
  std::vector<Execution> executions;
  std::vector<DeploymentStatus> deployments;

  FeedCursor cursor;
  bool has_more = false;
  bool has_gap = false;  ///< Some of the changes since the cursor are no longer known.
};

/// What has happened in the store, in the order in which it was committed.
class Feed : public Table {
 public:
  using Table::Table;

  [[nodiscard]] FeedCursor end() const;

  /// A bounded piece. Changes wait until the events before them have been given. Throws Error if
  /// the interest names an execution that is not within reach.
  [[nodiscard]] News after(FeedCursor cursor, const Interest& interest) const;

  /// The one listener is called after each of this process's commits, and must not block. Once it
  /// has been replaced, it is not being called.
  void listen(std::function<void()> listener);
};

}  // namespace tutti
