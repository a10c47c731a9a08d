#include "plugins/sdk/test_kit.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "core/value_path.hpp"

namespace tutti {
namespace {

/// `type`, after `root` unless it is that.
Strings hierarchy_of(const std::string& root, const std::string& type) {
  return type == root ? Strings{root} : Strings{root, type};
}

Outcome attempt(const Executor& executor, OperationContext& context) {
  try {
    return executor(context);
  } catch (const std::exception& error) {
    return Outcome::failed(error.what());
  } catch (...) {
    return Outcome::failed("the executor threw something that is not a std::exception");
  }
}

}  // namespace

TestInstance::TestInstance(const std::string& node_name, const std::string& type)
    : instance_id{node_name + "_000001"},
      node_info{node_name, type, hierarchy_of("cloudify.nodes.Root", type), 1} {}

void TestInstance::set_properties(Map properties) {
  properties_ = std::move(properties);
}

void TestInstance::set_runtime_properties(Map runtime_properties) {
  stored_ = current_ = std::move(runtime_properties);
}

void TestInstance::set_host(TestInstance& host) {
  host_ = &host;
}

void TestInstance::add_relationship(const std::string& type, TestInstance& target, Map properties) {
  relationships_.push_back({type, hierarchy_of("cloudify.relationships.depends_on", type),
                            std::move(properties), &target});
}

void TestInstance::change_runtime_property(Strings path, std::optional<Value> value) {
  change_at(current_, path, std::move(value));
}

TestContext::TestContext()
    : operation_info{.name = "cloudify.interfaces.lifecycle.create",
                     .executor = "auto",
                     .idempotency_key = random_uuid()},
      execution_info{.id = random_uuid(),
                     .workflow = "install",
                     .created_by = "admin",
                     .tenant = "default_tenant",
                     .blueprint_id = "blueprint",
                     .deployment_id = "deployment",
                     .deployment_display_name = "deployment",
                     .deployment_created_by = "admin"} {
  add_instance("node");
}

void TestContext::set_inputs(Map inputs) {
  inputs_ = std::move(inputs);
}

TestInstance& TestContext::add_instance(const std::string& node_name, const std::string& type) {
  return instances_.emplace_back(node_name, type);
}

TestInstance& TestContext::add_host(Map properties) {
  TestInstance& host = add_instance("host", "cloudify.nodes.Compute");
  host.set_properties(std::move(properties));
  host.set_host(host);
  instance().set_host(host);
  instance().add_relationship("cloudify.relationships.contained_in", host);
  return host;
}

void TestContext::set_relationship(TestInstance& target, const std::string& side) {
  target_ = &target;
  operation_info.side = side;
}

void TestContext::set_resource_folder(Path folder) {
  resources_ = std::move(folder);
}

void TestContext::add_resource(const Path& path, std::string_view content) {
  std::filesystem::create_directories((resources_ / path).parent_path());
  write_file(resources_ / path, content);
}

Outcome TestContext::run(const Executor& executor) {
  Outcome outcome = attempt(executor, *this);
  outcome.message = masked(outcome.message);
  store_runtime_properties();
  if (outcome.kind == Outcome::Kind::failed || outcome.kind == Outcome::Kind::retry) {
    ++operation_info.retry_number;
  }
  const std::scoped_lock lock{mutex_};
  stop_ = {};
  return outcome;
}

Outcome TestContext::run(const Plugin& plugin, const std::string& task) {
  const Executor* executor = plugin.executors.find(task);
  if (executor == nullptr) throw not_found("task", task);
  operation_info.plugin = plugin.name;
  operation_info.task = task;
  return run(*executor);
}

void TestContext::request_stop() {
  std::unique_lock lock{mutex_};
  std::stop_source stop = stop_;
  lock.unlock();  // A stop callback may log.
  stop.request_stop();
}

bool TestContext::wait_for_log(std::string_view part, Duration patience) const {
  std::unique_lock lock{mutex_};
  return logged_.wait_for(lock, patience, [&] {
    return std::any_of(logs_.begin(), logs_.end(),
                       [&](const LogLine& line) { return contains(line.message, part); });
  });
}

std::vector<TestContext::LogLine> TestContext::logs() const {
  const std::scoped_lock lock{mutex_};
  return logs_;
}

std::string TestContext::log_text() const {
  std::string text;
  for (const LogLine& line : logs()) text += line.message + '\n';
  return text;
}

TestInstance& TestContext::instance() {
  return target_ != nullptr && operation_info.side == "target" ? *target_ : instances_.front();
}

TestInstance* TestContext::source() {
  return target_ != nullptr ? &instances_.front() : nullptr;
}

void TestContext::checkpoint() {
  store_runtime_properties();
  checkpoints_.push_back(instance().stored_);
}

void TestContext::log(LogLevel level, std::string_view message) {
  const std::scoped_lock lock{mutex_};
  logs_.push_back({level, masked(message)});
  logged_.notify_all();
}

void TestContext::send_event(std::string_view message) {
  events_.push_back(masked(message));
}

void TestContext::hide(std::string secret) {
  if (!secret.empty()) secrets_.push_back(std::move(secret));
}

Path TestContext::resource(std::string_view path) {
  const std::optional<Path> resolved = resolve_inside(resources_, path);
  if (!resolved) throw invalid(fmt::format("the resource '{}' is outside the blueprint", path));
  if (!std::filesystem::exists(*resolved)) throw not_found("resource", path);
  return *resolved;
}

std::shared_ptr<void> TestContext::lock(const std::string& name) {
  if (!locks_.insert(name).second) {
    throw conflict(fmt::format("the operation waits for the lock '{}', which it holds", name));
  }
  return {this, [name](TestContext* context) { context->locks_.erase(name); }};
}

std::stop_token TestContext::stop_token() const {
  const std::scoped_lock lock{mutex_};
  return stop_.get_token();
}

void TestContext::store_runtime_properties() {
  for (TestInstance& instance : instances_) instance.stored_ = instance.current_;
}

std::string TestContext::masked(std::string_view text) const {
  std::string result{text};
  for (const std::string& secret : secrets_) result = replace_all(result, secret, "********");
  return result;
}

}  // namespace tutti
