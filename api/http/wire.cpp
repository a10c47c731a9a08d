#include "api/http/wire.hpp"

#include <algorithm>
#include <iterator>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <fmt/format.h>

#include "api/http/errors.hpp"
#include "api/http/spool.hpp"
#include "core/text.hpp"

namespace tutti::http {

namespace beast = boost::beast;
using beast::error_code;
using Text = beast::string_view;

class RequestReader::Parser final : public beast::http::basic_parser<true> {
 public:
  Parser(const Limits& chosen, const Path& spool_folder)
      : limits{chosen}, spool_{spool_folder, limits.body_size_in_memory} {
    header_limit(static_cast<std::uint32_t>(limits.header_size));
    body_limit(limits.body_size);
  }

  const Limits& limits;
  Request request;
  int version = 0;
  std::size_t head_size = 0;

 private:
  void on_request_impl(beast::http::verb /*verb*/, Text method, Text target, int given_version,
                       error_code& /*error*/) override {
    request.method = method;
    request.target = target;
    version = given_version;
  }

  void on_field_impl(beast::http::field /*field*/, Text name, Text value,
                     error_code& /*error*/) override {
    if (has_all_headers_) return;  // A trailer has not passed the gate.
    std::string& values = request.headers[ascii_lower(name)];
    if (!values.empty()) values += ", ";
    values += value;
  }

  void on_header_impl(error_code& /*error*/) override {
    has_all_headers_ = true;
    const std::string* encoding = request.headers.find("transfer-encoding");
    if (encoding != nullptr && ascii_lower(*encoding) != "chunked") {
      throw invalid("the only Transfer-Encoding that is supported is 'chunked'");
    }
  }

  std::size_t on_body_impl(Text bytes, error_code& /*error*/) override {
    spool_.append(bytes);
    return bytes.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*remaining*/, Text bytes,
                                 error_code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_finish_impl(error_code& /*error*/) override { request.body = spool_.finish(); }

  void on_response_impl(int, Text, int, error_code&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, error_code&) override {}
  void on_chunk_header_impl(std::uint64_t, Text, error_code&) override {}

  Spool spool_;
  bool has_all_headers_ = false;
};

RequestReader::RequestReader(const Limits& limits, const Path& spool_folder)
    : parser_{std::make_unique<Parser>(limits, spool_folder)} {}

RequestReader::~RequestReader() = default;

bool RequestReader::take(std::string& bytes) {
  if (bytes.empty()) return false;
  const Limits& limits = parser_->limits;
  const bool in_head = !has_head();
  error_code error;
  const std::size_t taken =
      parser_->put(boost::asio::const_buffer{bytes.data(), bytes.size()}, error);
  bytes.erase(0, taken);
  const bool needs_more = error == beast::http::error::need_more;

  // Beast limits neither a head that comes line by line, nor a chunk's own header or the trailers.
  if (in_head) parser_->head_size += taken;
  if (error == beast::http::error::header_limit || parser_->head_size > limits.header_size ||
      (needs_more && bytes.size() > limits.header_size)) {
    throw headers_too_large(limits.header_size);
  }
  if (error == beast::http::error::body_limit) throw body_too_large(limits.body_size);
  if (error && !needs_more) throw invalid("malformed HTTP request: " + error.message());
  return !needs_more;
}

bool RequestReader::has_head() const {
  return parser_->is_header_done();
}

bool RequestReader::is_done() const {
  return parser_->is_done();
}

Request& RequestReader::request() {
  return parser_->request;
}

std::optional<std::uint64_t> RequestReader::body_size() const {
  if (parser_->chunked()) return std::nullopt;
  return parser_->content_length().value_or(0);
}

bool RequestReader::keeps_alive() const {
  return parser_->keep_alive();
}

bool RequestReader::understands_chunks() const {
  return parser_->version >= 11;
}

std::string response_head(const Response& response) {
  const int status = response.status;
  const std::string_view reason =
      beast::http::obsolete_reason(beast::http::int_to_status(static_cast<unsigned>(status)));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", status, reason);
  for (const auto& [name, value] : response.headers) {
    head.append(name).append(": ");
    std::ranges::replace_copy_if(
        value, std::back_inserter(head),
        [](char byte) { return byte == '\r' || byte == '\n' || byte == '\0'; }, ' ');
    head += "\r\n";
  }
  if (status >= 200 && status != 204 && status != 304 && !response.sequel) {
    head += fmt::format("content-length: {}\r\n", response.body.size());
  }
  head += "\r\n";
  return head;
}

std::string as_chunk(std::string_view bytes) {
  return fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes);
}

}  // namespace tutti::http
