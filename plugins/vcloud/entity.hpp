#pragma once

#include <optional>
#include <string>

#include "plugins/common/cloud/resource.hpp"
#include "plugins/vcloud/director.hpp"

namespace tutti::vcloud {

/// A vApp, network, disk or VDC. It is found by its name, and known for ours by a mark in its
/// description, which unlike metadata travels in the request that creates it.
class Entity : public cloud::Resource {
 public:
  /// `name_property` is the runtime property that gets its name.
  Entity(Director& director, Node node, std::string noun, std::string name_property);

  /// Adopts it, or makes it and waits until it is ready.
  void create();
  void destroy();
  /// Throws Error unless it can be adopted, or else made.
  void validate();

  /// As it is now; nothing if it is gone, or was never made.
  [[nodiscard]] Xml find();
  /// The same, but throws Error in place of nothing.
  [[nodiscard]] Xml require();
  [[nodiscard]] bool is_adopted();

  [[nodiscard]] std::string name() override;

 protected:
  /// The name for a new one.
  [[nodiscard]] virtual std::string wanted_name() = 0;
  /// All of its kind, in its VDC or organisation.
  [[nodiscard]] virtual References listed() = 0;
  /// Checks the properties as far as it can, and changes nothing.
  [[nodiscard]] virtual Request creation(const std::string& description) = 0;
  /// For `validate`, which runs before the nodes that this one needs are made.
  virtual void check_settings() { std::ignore = creation(""); }
  /// Readies `entity`, which is idle, for its deletion.
  [[nodiscard]] virtual Request deletion(const Xml& entity) = 0;
  [[nodiscard]] virtual bool has_unique_name() const { return true; }
  [[nodiscard]] virtual bool lies_in_vdc() const { return true; }

  /// "delete the vApp 'web' (vapp-1f2e)": a step for Director::change.
  [[nodiscard]] std::string step(std::string_view verb, const Xml& entity) const;

  Director& director_;
  Node node_;

 private:
  [[nodiscard]] std::optional<Value> read() override;
  void record(const Value& object, bool adopted) override;
  void forget() override;
  [[nodiscard]] Value send_create(const std::string& mark) override;
  [[nodiscard]] List find_marked(const std::string& mark) override;
  void send_delete(const Value& object) override;
  [[nodiscard]] bool is_ready(const Value& object) override;
  [[nodiscard]] Adoption adoption() override;
  [[nodiscard]] std::optional<Value> find_existing() override;
  [[nodiscard]] cloud::Pace pace() override { return task_pace; }

  [[nodiscard]] Xml fetch(const std::string& href);
  [[nodiscard]] References called(const std::string& name);
  [[nodiscard]] std::string creation_step();
  void require_free_name();
  void discard_if_failed();

  std::string noun_;
  std::string name_property_;
};

}  // namespace tutti::vcloud
