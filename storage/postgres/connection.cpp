#include "storage/postgres/connection.hpp"

#include <array>
#include <charconv>
#include <deque>
#include <stdexcept>

#include <poll.h>
#include <sys/eventfd.h>

#include <fmt/format.h>
#include <sodium/utils.h>

#include "core/file_descriptor.hpp"
#include "core/text.hpp"
#include "storage/postgres/dialect.hpp"
#include "storage/postgres/libpq.hpp"
#include "storage/store_failure.hpp"

namespace tutti::postgres {
namespace {

constexpr Oid inferred_type = 0;
constexpr Oid bytea_type = 17;
constexpr Oid bigint_type = 20;

/// Lists are built from users' queries, so there is no end to the different statements.
constexpr std::size_t max_prepared_statements = 512;

/// Arguments as libpq takes them: blobs in binary, and the rest as text.
struct Parameters {
  explicit Parameters(std::span<const sql::Argument> arguments) {
    for (const sql::Argument& argument : arguments) {
      if (const auto* number = std::get_if<std::int64_t>(&argument.value)) {
        add(bigint_type, texts.emplace_back(std::to_string(*number)).c_str());
      } else if (const auto* text = std::get_if<std::string_view>(&argument.value)) {
        // PostgreSQL's text cannot hold a NUL, and cutting there could match another's name.
        add(inferred_type, texts.emplace_back(replace_all(*text, {"\0", 1}, "\uFFFD")).c_str());
      } else if (const auto* blob = std::get_if<sql::Blob>(&argument.value)) {
        add(bytea_type, blob->bytes.empty() ? "" : blob->bytes.data(), blob->bytes.size());
      } else {
        add(inferred_type, nullptr);
      }
    }
  }

  void add(Oid type, const char* value, std::size_t length = 0) {
    types.push_back(type);
    values.push_back(value);
    lengths.push_back(static_cast<int>(length));
    formats.push_back(type == bytea_type ? 1 : 0);
  }

  std::deque<std::string> texts;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
};

class ResultRow final : public sql::Row {
 public:
  ResultRow(const PGresult* result, int row) : result_{result}, row_{row} {}

  std::int64_t integer() override {
    const std::string_view text = take();
    std::int64_t number = text == "t" ? 1 : 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
  }

  std::string_view bytes() override {
    const bool is_blob = pq_.PQftype(result_, column_) == bytea_type;
    const std::string_view text = take();
    if (!is_blob || text.empty()) return text;
    const std::string_view hex = text.substr(2);  // After \x.
    std::string& blob = blobs_.emplace_back(hex.size() / 2, '\0');
    sodium_hex2bin(reinterpret_cast<unsigned char*>(blob.data()), blob.size(), hex.data(),
                   hex.size(), nullptr, nullptr, nullptr);
    return blob;
  }

  bool skip_null() override {
    if (pq_.PQgetisnull(result_, row_, column_) == 0) return false;
    ++column_;
    return true;
  }

 private:
  std::string_view take() {
    const int column = column_++;
    return {pq_.PQgetvalue(result_, row_, column),
            static_cast<std::size_t>(pq_.PQgetlength(result_, row_, column))};
  }

  const Libpq& pq_ = libpq();
  const PGresult* result_;
  int row_;
  int column_ = 0;
  std::deque<std::string> blobs_;
};

std::string first_line(std::string_view text) {
  return std::string{trim(text.substr(0, text.find('\n')))};
}

}  // namespace

std::string Address::printable() const {
  const Libpq& pq = libpq();
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options{
      pq.PQconninfoParse(url.c_str(), nullptr), pq.PQconninfoFree};
  // libpq's own message would quote the password.
  if (!options) throw invalid("the database's URL must be like postgresql://USER@HOST:PORT/NAME");
  OrderedMap<std::string> given;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) given.set(option->keyword, option->val);
  }
  return fmt::format("{}{}{}/{}", given.get("host"), given.contains("port") ? ":" : "",
                     given.get("port"), given.get("dbname"));
}

void Connection::Closer::operator()(pg_conn* handle) const {
  libpq().PQfinish(handle);
}

void Connection::Closer::operator()(pg_result* result) const {
  libpq().PQclear(result);
}

Connection::Connection(const Address& address) : name_{address.printable()} {
  // The URL overrides what comes before it. These notice a dead network within some seconds.
  const std::array names{"connect_timeout",
                         "keepalives_idle",
                         "keepalives_interval",
                         "tcp_user_timeout",
                         "dbname",
                         "application_name",
                         "client_encoding",
                         static_cast<const char*>(nullptr)};
  const std::array values{"3",   "2", "1", "5000", address.url.c_str(), address.client.c_str(),
                          "UTF8"};
  handle_.reset(libpq().PQconnectdbParams(names.data(), values.data(), 1));
  if (!is_open()) fail(libpq().PQerrorMessage(handle_.get()));
  libpq().PQsetNoticeProcessor(
      handle_.get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
  run_script(
      "SET lock_timeout = '30s'; SET idle_in_transaction_session_timeout = '60s'; SET jit = off;"
      "SET bytea_output = hex; SET standard_conforming_strings = on;"
      "SET default_transaction_isolation = 'read committed'");
}

std::int64_t Connection::run(std::string_view statement, std::span<const sql::Argument> arguments,
                             const RowHandler& on_row) {
  const Libpq& pq = libpq();
  const Parameters parameters{arguments};
  const Result result =
      checked(pq.PQexecPrepared(handle_.get(), prepare(statement, parameters.types).c_str(),
                                static_cast<int>(arguments.size()), parameters.values.data(),
                                parameters.lengths.data(), parameters.formats.data(), 0),
              statement);
  for (int index = 0; on_row && index < pq.PQntuples(result.get()); ++index) {
    ResultRow row{result.get(), index};
    on_row(row);
  }
  return std::strtoll(pq.PQcmdTuples(result.get()), nullptr, 10);
}

void Connection::run_script(const std::string& script) {
  checked(libpq().PQexec(handle_.get(), script.c_str()), first_line(script));
}

const std::string& Connection::prepare(std::string_view statement, const std::vector<Oid>& types) {
  const std::string key = fmt::format("{} {}", fmt::join(types, ","), statement);
  if (const std::string* name = prepared_.find(key)) return *name;
  // A transaction that has failed takes nothing but a rollback.
  if (prepared_.size() >= max_prepared_statements &&
      libpq().PQtransactionStatus(handle_.get()) != PQTRANS_INERROR) {
    run_script("DEALLOCATE ALL");
    prepared_ = {};
  }
  std::string name = fmt::format("s{}", prepared_.size());
  checked(libpq().PQprepare(handle_.get(), name.c_str(), translate_statement(statement).c_str(),
                            static_cast<int>(types.size()), types.data()),
          statement);
  return prepared_[key] = std::move(name);
}

bool Connection::is_open() const {
  return libpq().PQstatus(handle_.get()) == CONNECTION_OK;
}

bool Connection::in_transaction() const {
  const PGTransactionStatusType status = libpq().PQtransactionStatus(handle_.get());
  return status == PQTRANS_INTRANS || status == PQTRANS_INERROR;
}

Strings Connection::notifications(const std::stop_token& stop) {
  const Libpq& pq = libpq();
  const FileDescriptor stopped{::eventfd(0, EFD_CLOEXEC)};
  const std::stop_callback wake{stop, [&] { ::eventfd_write(stopped.get(), 1); }};
  Strings channels;
  while (!stop.stop_requested()) {
    if (pq.PQconsumeInput(handle_.get()) == 0) fail(pq.PQerrorMessage(handle_.get()));
    while (PGnotify* notification = pq.PQnotifies(handle_.get())) {
      channels.emplace_back(notification->relname);
      pq.PQfreemem(notification);
    }
    if (!channels.empty()) break;
    std::array<pollfd, 2> waits{{{pq.PQsocket(handle_.get()), POLLIN}, {stopped.get(), POLLIN}}};
    ::poll(waits.data(), waits.size(), -1);
  }
  return channels;
}

Connection::Result Connection::checked(pg_result* answer, std::string_view statement) const {
  const Libpq& pq = libpq();
  Result result{answer};
  const ExecStatusType status = pq.PQresultStatus(answer);
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return result;
  const char* state = pq.PQresultErrorField(answer, PG_DIAG_SQLSTATE);
  const char* reason = pq.PQresultErrorField(answer, PG_DIAG_MESSAGE_PRIMARY);
  if (state == nullptr || reason == nullptr) fail(pq.PQerrorMessage(handle_.get()));
  const std::string_view code{state};
  if (code.starts_with("22") || code.starts_with("54")) {
    throw invalid(fmt::format("a value cannot be stored or compared: {}", reason));
  }
  const bool lacks_privilege = code == "42501";
  if (code.starts_with("23") || (code.starts_with("42") && !lacks_privilege)) {
    throw std::logic_error{fmt::format("a query failed: {}: {}", reason, statement)};
  }
  fail(reason);
}

void Connection::fail(std::string_view reason) const {
  throw StoreFailure{fmt::format("the database {} is failing: {}", name_, first_line(reason))};
}

}  // namespace tutti::postgres
