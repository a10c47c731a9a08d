#pragma once

#include <list>
#include <string>

#include "plugins/script/ctx/session.hpp"
#include "plugins/script/process/frames.hpp"
#include "plugins/script/process/poller.hpp"

namespace tutti {

/// Lets one attempt's script, on this machine, reach its session.
///
/// The socket is no file, so it costs little, and is gone when the attempt or this process is.
/// Anyone may connect; only a caller that has the token from the script's environment is answered.
///
/// A call is two frames, the token and the arguments. The reply is any number of `folder PATH
/// MODE`, `file PATH MODE` and `data BYTES`, then `exit STATUS OUTPUT ERRORS`. So a download is
/// written by the script's own process, with its rights and from its working folder.
class CtxServer {
 public:
  explicit CtxServer(CtxSession& session);
  CtxServer(CtxServer&&) = delete;

  /// For CTX_SOCKET_URL.
  [[nodiscard]] std::string url() const;

  /// Readable when `serve` has something to do.
  [[nodiscard]] int descriptor() const { return poller_.descriptor(); }
  void serve() { poller_.dispatch(0); }

 private:
  struct Caller {
    FileDescriptor socket;
    FrameReader request;
    bool has_token = false;
  };
  using Callers = std::list<Caller>;

  void accept();
  /// False once the caller has been dealt with.
  bool hear(Caller& caller);
  void drop(Callers::iterator caller);

  CtxSession& session_;
  std::string address_;
  std::string token_;
  FileDescriptor listener_;
  Poller poller_;
  Callers callers_;
};

}  // namespace tutti
