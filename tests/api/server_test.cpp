#include "api/http/server.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <future>
#include <latch>
#include <list>
#include <memory>
#include <stdexcept>
#include <thread>

#include <netinet/in.h>
#include <sys/socket.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/file_descriptor.hpp"
#include "core/text.hpp"
#include "tests/support/catch.hpp"

namespace tutti::http {
namespace {

using namespace std::chrono_literals;

/// A plain socket to a server on loopback.
class Peer {
 public:
  explicit Peer(const Server& server) : socket_{::socket(AF_INET, SOCK_STREAM, 0)} {
    const timeval patience{.tv_sec = 60};
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const sockaddr_in address{AF_INET, htons(server.port()), {htonl(INADDR_LOOPBACK)}};
    REQUIRE(::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) ==
            0);
  }

  Peer& send(std::string_view bytes) {
    REQUIRE(::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) ==
            static_cast<ssize_t>(bytes.size()));
    return *this;
  }

  /// What arrives up to `end`, or else until the server closes the connection.
  std::string read(std::string_view end = {}) {
    std::string text;
    char byte = 0;
    while (end.empty() || !text.ends_with(end)) {
      const ssize_t size = ::recv(socket_.get(), &byte, 1, 0);
      if (size < 0 && errno == EAGAIN) FAIL("the server is silent after: " << text);
      if (size <= 0) break;
      text += byte;
    }
    return text;
  }

 private:
  FileDescriptor socket_;
};

Response echo(const Request& request) {
  if (request.target == "/throw") throw std::logic_error{"a bug"};
  return {
      200,
      {},
      fmt::format("<{} {} {}>", request.method, request.target, std::string_view{request.body})};
}

void gate(const Request& head) {
  if (head.headers.get("key") != "right") throw Error{Error::Kind::unauthorized, "who?"};
}

Server listen(Handler handler = echo, const Limits& limits = {}) {
  return {{.limits = limits}, std::move(handler), gate};
}

bool answers(const Server& server) {
  return Peer{server}.send("GET /ok HTTP/1.0\r\n\r\n").read().ends_with("<GET /ok >");
}

std::string status_of(const std::string& response) {
  return response.substr(0, 12).substr(std::min<std::size_t>(response.size(), 9));
}

}  // namespace

TEST_CASE("one connection carries many requests, also when they come at once") {
  const Server server = listen();
  Peer peer{server};
  peer.send(
      "GET /1 HTTP/1.1\r\n\r\nHEAD /2 HTTP/1.1\r\n\r\nPUT /3 HTTP/1.1\r\nContent-Length: "
      "2\r\n\r\nhi");
  CHECK(peer.read(">").ends_with("<GET /1 >"));
  CHECK(contains(peer.read("\r\n\r\n"), "content-length: 10"));
  const std::string third = peer.read(">");
  CHECK((status_of(third) == "200" && third.ends_with("<PUT /3 hi>")));
  CHECK(peer.send("GET /4 HTTP/1.1\r\nConnection: close\r\n\r\n").read().ends_with("<GET /4 >"));
}

TEST_CASE("a chunked body follows 100 Continue") {
  const Server server = listen();
  Peer peer{server};
  peer.send(
      "PUT / HTTP/1.1\r\nKEY: right\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n");
  CHECK(peer.read("\r\n\r\n") == "HTTP/1.1 100 Continue\r\n\r\n");
  CHECK(peer.send("2\r\nab\r\n1\r\nc\r\n0\r\n\r\n").read(">").ends_with("<PUT / abc>"));
}

TEST_CASE("a stranger is refused before a large body is read") {
  const Server server = listen();
  for (const char* framing : {"Content-Length: 1000000", "Transfer-Encoding: chunked"}) {
    const std::string head =
        fmt::format("PUT / HTTP/1.1\r\nExpect: 100-continue\r\n{}\r\n\r\n", framing);
    CHECK(status_of(Peer{server}.send(head).read()) == "401");
  }
}

TEST_CASE("what is malformed or too large is answered, and the server goes on") {
  const Server server = listen(echo, {.header_size = 1000, .body_size = 100});
  const std::string chunked = "PUT / HTTP/1.1\r\nKey: right\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\x16\x03\x01 hello\r\n\r\n", "400"},
      {"GET / HTTP/9.9\r\n\r\n", "400"},
      {"GET / HTTP/1.1\r\nno colon\r\n\r\n", "400"},
      {"PUT / HTTP/1.1\r\nContent-Length: -1\r\n\r\n", "400"},
      {"PUT / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab", "400"},
      {"PUT / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "400"},
      {"PUT / HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\nGET / HTTP/1.1\r\n\r\n", "400"},
      {chunked + "xyz\r\n", "400"},
      {chunked + "65\r\n" + std::string(101, 'a'), "413"},
      {"PUT / HTTP/1.1\r\nKey: right\r\nContent-Length: 101\r\n\r\n", "413"},
      {"GET /" + std::string(2000, 'a') + " HTTP/1.1\r\n\r\n", "431"},
      {chunked + "1;" + std::string(2000, 'a'), "431"},
      {"GET /throw HTTP/1.0\r\n\r\n", "500"}};
  for (const auto& one : cases) {
    INFO(one.first);
    const std::string response = Peer{server}.send(one.first).read();
    CHECK(status_of(response) == one.second);
    CHECK(contains(response, "error_code"));
    CHECK(answers(server));
  }
}

TEST_CASE("a large body arrives whole by way of the disk, and a failing disk is named") {
  const std::string body(5000, 'x');
  const std::string request = "PUT / HTTP/1.0\r\nContent-Length: 5000\r\n\r\n" + body;
  const Limits limits{.body_size_in_memory = 100};
  const TemporaryFolder folder;
  const Server server{{.limits = limits, .spool_folder = folder.path()}, echo, gate};
  CHECK(Peer{server}.send(request).read().ends_with("<PUT / " + body + ">"));
  CHECK(std::filesystem::is_empty(folder.path()));
  const Server failing{{.limits = limits, .spool_folder = folder.path() / "gone"}, echo, gate};
  CHECK(status_of(Peer{failing}.send(request).read()) == "503");
}

TEST_CASE("a trailer is no header, and a header's value cannot begin another") {
  const Server server = listen([](const Request& request) {
    return Response{200, {{"a", "1\r\nb: 2"}}, "<" + request.headers.get("tenant") + ">"};
  });
  const std::string response = Peer{server}
                                   .send(
                                       "PUT / HTTP/1.1\r\nKey: right\r\nTransfer-Encoding: "
                                       "chunked\r\n\r\n0\r\nTenant: x\r\n\r\n")
                                   .read(">");
  CHECK(response.ends_with("<>"));
  CHECK(contains(response, "\r\na: 1  b: 2\r\n"));
}

TEST_CASE("a stream goes on at news or a heartbeat, until a piece is refused") {
  std::atomic<int> latest = 0;
  const Handler pieces = [&](const Request& request) {
    const std::string now = std::to_string(latest);
    if (now == "2") return Response{401, {}, "not for the peer"};
    const bool is_news = request.headers.get("last-event-id") != now;
    return Response{200, {}, is_news ? "<" + now + ">" : "", Sequel{now}};
  };
  const bool is_announced = GENERATE(true, false);
  Server server = listen(pieces, {.heartbeat = is_announced ? Duration{1h} : 50ms});
  Peer peer{server};
  CHECK(peer.send("GET / HTTP/1.1\r\n\r\n").read(">\r\n").ends_with("\r\n\r\n3\r\n<0>\r\n"));
  if (!is_announced) CHECK(peer.read("\n\n").ends_with("id: 0\n\n"));
  for (const char* expected : {"3\r\n<1>", "\r\n0\r\n\r\n"}) {
    ++latest;
    if (is_announced) server.announce_news();
    CHECK(peer.read(expected).ends_with(expected));
  }
  CHECK(peer.read().empty());
}

TEST_CASE("a peer that falls silent is dropped") {
  const Server server = listen(echo, {.idle_time = 50ms});
  CHECK(Peer{server}.read().empty());
  CHECK(Peer{server}.send("PUT / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf").read().empty());
}

TEST_CASE("at the limit, an idle connection makes way") {
  const Server server = listen(echo, {.connections = 2});
  Peer oldest{server};
  Peer other{server};
  CHECK(answers(server));
  CHECK(oldest.read().empty());
  CHECK(other.send("GET / HTTP/1.1\r\n\r\n").read(">").ends_with("<GET / >"));
}

TEST_CASE("handlers that wait hold nobody up, and answer before the server ends") {
  constexpr std::size_t waiters = 40;
  std::latch all_waiting{waiters};
  std::latch release{1};
  const Handler handler = [&](const Request& request) {
    if (request.target == "/wait") {
      all_waiting.count_down();
      release.wait();
    }
    return echo(request);
  };
  const bool has_room = GENERATE(true, false);
  auto server = std::make_unique<Server>(
      ServerOptions{.limits = {.connections = waiters + (has_room ? 1 : 0)}}, handler, gate);
  std::list<Peer> peers;
  while (peers.size() < waiters) peers.emplace_back(*server).send("GET /wait HTTP/1.1\r\n\r\n");
  all_waiting.wait();
  CHECK(status_of(Peer{*server}.send("GET / HTTP/1.0\r\n\r\n").read()) ==
        (has_room ? "200" : "503"));

  auto ending = std::async(std::launch::async, [&] { server.reset(); });
  release.count_down();
  for (Peer& peer : peers) CHECK(peer.read().ends_with("<GET /wait >"));
  ending.get();
}

TEST_CASE(
    "plain reads share no thread with changes and long polls, and pass them when they stick") {
  constexpr std::size_t changes = 100;
  std::latch release{1};
  const Server server = listen([&](const Request& request) -> Response {
    if (request.target == "/stuck") release.wait();
    return {200,
            {{"thread", std::to_string(std::hash<std::thread::id>{}(std::this_thread::get_id()))}}};
  });
  const auto thread_of = [&](const std::string& request) {
    const std::string reply = Peer{server}.send(request + " HTTP/1.0\r\n\r\n").read();
    return split(split(reply, "thread: ").at(1), "\r").front();
  };
  const Strings readers{thread_of("GET /"), thread_of("HEAD /?no_wait=1")};
  for (const char* other : {"PUT /", "GET /?_wait=1", "GET /?a=b&_wait=1"}) {
    CHECK_FALSE(contains(readers, thread_of(other)));
  }

  std::list<Peer> stuck;
  while (stuck.size() < changes) stuck.emplace_back(server).send("PUT /stuck HTTP/1.0\r\n\r\n");
  CHECK(status_of(Peer{server}.send("GET / HTTP/1.0\r\n\r\n").read()) == "200");
  release.count_down();
  for (Peer& peer : stuck) CHECK(status_of(peer.read()) == "200");
}

TEST_CASE("a port that is taken is named") {
  const Server server = listen();
  CHECK_THROWS_WITH(
      Server(ServerOptions{.port = server.port()}, echo, gate),
      fmt::format("cannot listen on 127.0.0.1:{}: Address already in use", server.port()));
}

}  // namespace tutti::http
