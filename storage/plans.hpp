#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "engine/model/plan.hpp"
#include "storage/cipher.hpp"

namespace tutti {

/// Turns plans into what is stored and back, and remembers the latest, since decoding one is most
/// of the cost of starting a deployment or a stage.
///
/// A plan is stored as an outline, and its nodes apart. It is remembered under its sealed outline's
/// nonce, which is new with every write. So nothing needs to be forgotten when a transaction is
/// rolled back or another process changes the store.
class Plans {
 public:
  using Shared = std::shared_ptr<const Plan>;
  /// Takes the JSON of each node, in order.
  using NodeSink = std::function<void(std::string_view json)>;

  explicit Plans(const Cipher& cipher) : cipher_{cipher} {}

  /// Returns the sealed outline.
  [[nodiscard]] std::string encode(const Shared& plan, const NodeSink& store_node);
  /// `read_nodes` is not called for a plan that is remembered.
  [[nodiscard]] Shared decode(std::string_view outline,
                              const std::function<void(const NodeSink&)>& read_nodes);

  /// Keeps only those that are in use.
  void drop_recent();

 private:
  struct Recent {
    Shared plan;
    std::size_t size;  ///< Of its JSON.
  };
  struct Known {
    std::weak_ptr<const Plan> plan;
    std::size_t size;
  };

  [[nodiscard]] Shared recall(std::string_view outline);
  void remember(std::string_view outline, const Shared& plan, std::size_t size);
  void sweep();
  [[nodiscard]] std::list<Recent> keep(const Shared& plan, std::size_t size);

  const Cipher& cipher_;
  std::mutex mutex_;
  std::map<std::string, Known, std::less<>> known_;  ///< All that anyone still holds, by nonce.
  std::size_t sweep_at_ = 0;                         ///< The size of `known_`.
  std::list<Recent> recent_;                         ///< Held for the next to ask; newest first.
};

}  // namespace tutti
