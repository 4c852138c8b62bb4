// The only file that includes cpprestsdk's client.
//
// Every object of that library is made, used and destroyed on its one thread, because cancelling a request from
// another races with TLS reads. Callers meet that thread only in a Mailbox, so they can give up at any moment.

#define _TURN_OFF_PLATFORM_STRING
#include <cpprest/http_client.h>
#include <cpprest/producerconsumerstream.h>
#include <openssl/err.h>
#include <pplx/threadpool.h>

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "internal/kube/mailbox.h"
#include "internal/kube/status_macros.h"
#include "internal/kube/tls.h"
#include "internal/kube/transport.h"
#include "internal/kube/url.h"

namespace evenkeel::kube {
namespace {

using web::http::client::http_client;

// Callers keep their own deadlines. This one only ends what cannot be cancelled, such as a silent proxy's tunnel.
constexpr std::chrono::minutes kLibraryIdleTimeout{10};
// A name lookup cannot be cancelled either, and must not hold up the program's exit.
constexpr std::chrono::seconds kShutdownPatience{2};

void OnHttpThread(std::function<void()> work) {
  pplx::get_ambient_scheduler()->schedule(
      [](void* pointer) { (*std::unique_ptr<std::function<void()>>(static_cast<std::function<void()>*>(pointer)))(); },
      new std::function<void()>(std::move(work)));
}

// Where the library writes a response's body. While the mailbox is full the write stays unfinished, which stops the
// library reading from the socket without holding its thread.
class BodySink final : public concurrency::streams::details::streambuf_state_manager<uint8_t> {
 public:
  explicit BodySink(std::shared_ptr<Mailbox> mailbox)
      : streambuf_state_manager(std::ios_base::out), mailbox_(std::move(mailbox)) {}

  void Resume() {
    if (paused_) std::exchange(paused_, std::nullopt)->set(paused_bytes_);
  }

 private:
  pplx::task<size_t> _putn(const uint8_t* bytes, size_t count) override {
    if (mailbox_->PutBody({reinterpret_cast<const char*>(bytes), count})) return pplx::task_from_result(count);
    paused_bytes_ = count;
    return pplx::create_task(paused_.emplace());
  }

  // The library calls none of these on a response's stream.
  bool can_seek() const override { return false; }
  bool has_size() const override { return false; }
  utility::size64_t size() const override { return 0; }
  size_t buffer_size(std::ios_base::openmode) const override { return 0; }
  void set_buffer_size(size_t, std::ios_base::openmode) override {}
  size_t in_avail() const override { return 0; }
  pos_type getpos(std::ios_base::openmode) const override { return traits::eof(); }
  pos_type seekpos(pos_type, std::ios_base::openmode) override { return traits::eof(); }
  pos_type seekoff(off_type, std::ios_base::seekdir, std::ios_base::openmode) override { return traits::eof(); }
  bool acquire(uint8_t*&, size_t&) override { return false; }
  void release(uint8_t*, size_t) override {}
  pplx::task<int_type> _putc(uint8_t) override { return {}; }
  pplx::task<int_type> _bumpc() override { return {}; }
  int_type _sbumpc() override { return traits::eof(); }
  pplx::task<int_type> _getc() override { return {}; }
  int_type _sgetc() override { return traits::eof(); }
  pplx::task<int_type> _nextc() override { return {}; }
  pplx::task<int_type> _ungetc() override { return {}; }
  pplx::task<size_t> _getn(uint8_t*, size_t) override { return {}; }
  size_t _scopy(uint8_t*, size_t) override { return 0; }
  pplx::task<bool> _sync() override { return pplx::task_from_result(true); }
  uint8_t* _alloc(size_t) override { return nullptr; }
  void _commit(size_t) override {}

  const std::shared_ptr<Mailbox> mailbox_;
  std::optional<pplx::task_completion_event<size_t>> paused_;
  size_t paused_bytes_ = 0;
};

// Describes the exception that is being handled.
std::string DescribeFailure() {
  try {
    throw;
  } catch (const web::http::http_exception& error) {
    const int code = error.error_code().value();
    if (ERR_GET_LIB(code) == ERR_LIB_SSL && ERR_reason_error_string(code) != nullptr) {
      return absl::StrCat("TLS: ", ERR_reason_error_string(code));
    }
    return error.what();
  } catch (const std::exception& error) {
    return error.what();
  }
}

HttpResponse HeadOf(const web::http::http_response& response) {
  HttpResponse head{.code = response.status_code(), .content_type = response.headers().content_type()};
  response.headers().match("Retry-After", head.retry_after);
  return head;
}

// The library's side of a transport. All but AwaitClosed runs on the HTTP thread.
class Connections : public std::enable_shared_from_this<Connections> {
 public:
  Connections(Endpoint endpoint, Url url, std::optional<Url> proxy, TlsSettings tls)
      : endpoint_(std::move(endpoint)), url_(std::move(url)), proxy_(std::move(proxy)), tls_(std::move(tls)) {}

  void Start(const HttpRequest& request, const std::shared_ptr<Mailbox>& mailbox) {
    Running& running = running_[mailbox.get()];
    running.sink = std::make_shared<BodySink>(mailbox);
    try {
      if (!client_) client_ = NewClient();
      client_->request(NewRequest(request, mailbox, running.sink), running.cancellation.get_token())
          .then([mailbox](const web::http::http_response& response) {
            mailbox->PutHead(HeadOf(response));
            return response.content_ready();
          })
          .then([self = shared_from_this(), mailbox](const pplx::task<web::http::http_response>& done) {
            try {
              done.get();
              self->Finish(*mailbox, "");
            } catch (const std::exception&) {
              self->Finish(*mailbox, DescribeFailure());
            }
          });
    } catch (const std::exception&) {
      Finish(*mailbox, DescribeFailure());
    }
  }

  void Resume(const Mailbox& mailbox) {
    if (const auto it = running_.find(&mailbox); it != running_.end()) it->second.sink->Resume();
  }

  void Cancel(const Mailbox& mailbox, bool timed_out) {
    const auto it = running_.find(&mailbox);
    if (it == running_.end()) return;
    if (timed_out) DropIdleConnections();
    it->second.cancellation.cancel();
    it->second.sink->Resume();
  }

  void SetTls(TlsSettings tls) {
    tls_ = std::move(tls);
    DropIdleConnections();
  }

  void Close() {
    closing_ = true;
    client_.reset();
    if (!running_.empty()) return;
    const std::lock_guard lock(mutex_);
    closed_ = true;
    on_closed_.notify_one();
  }

  void AwaitClosed() {
    std::unique_lock lock(mutex_);
    on_closed_.wait_for(lock, kShutdownPatience, [&] { return closed_; });
  }

 private:
  struct Running {
    pplx::cancellation_token_source cancellation;
    std::shared_ptr<BodySink> sink;
  };

  const std::string& ServerName() const {
    return endpoint_.tls_server_name.empty() ? url_.host : endpoint_.tls_server_name;
  }

  std::unique_ptr<http_client> NewClient() const {
    web::http::client::http_client_config config;
    config.set_max_redirects(0);
    config.set_timeout(kLibraryIdleTimeout);
    config.set_validate_certificates(!endpoint_.skip_verify);
    config.set_tlsext_sni_enabled(!IsIpAddress(ServerName()));
    config.set_ssl_context_callback(
        [tls = tls_](boost::asio::ssl::context& context) { tls.Apply(context.native_handle()); });
    if (proxy_) {
      web::web_proxy proxy(web::uri(absl::StrCat("http://", proxy_->host, ":", proxy_->port)));
      if (!proxy_->username.empty()) proxy.set_credentials({proxy_->username, proxy_->password});
      config.set_proxy(std::move(proxy));
    }
    // The library gives the host to the resolver, which takes no brackets, or to the proxy, which needs them.
    const std::string authority = proxy_ ? url_.Authority() : absl::StrCat(url_.host, ":", url_.port);
    return std::make_unique<http_client>(absl::StrCat(url_.scheme, "://", authority, url_.path), config);
  }

  web::http::http_request NewRequest(const HttpRequest& request, const std::shared_ptr<Mailbox>& mailbox,
                                     const std::shared_ptr<BodySink>& sink) const {
    web::http::http_request out(request.method);
    out.set_request_uri(request.target);
    for (const auto& [name, value] : request.headers) {
      // The library would join a repeated header's values with commas, which Impersonate-Group does not allow.
      std::string& line = out.headers()[name];
      absl::StrAppend(&line, line.empty() ? "" : absl::StrCat("\r\n", name, ":"), value);
    }
    // The library verifies the certificate against this header, if there is one.
    if (!endpoint_.tls_server_name.empty() || absl::StrContains(url_.host, ':')) {
      out.headers()["Host"] = url_.scheme == "https" ? ServerName() : url_.Authority();
    }
    if (request.method != "GET") {
      // When a reused connection drops, the library sends the request again unless its body cannot be rewound.
      concurrency::streams::producer_consumer_buffer<uint8_t> body;
      body.putn_nocopy(reinterpret_cast<const uint8_t*>(request.body.data()), request.body.size()).wait();
      out.set_body(body.create_istream(), request.body.size());
    }
    out.set_progress_handler([mailbox](web::http::message_direction::direction direction, utility::size64_t) {
      if (direction == web::http::message_direction::upload && !mailbox->BeginSending()) {
        throw web::http::http_exception("the request's time is over");
      }
    });
    out.set_response_stream(concurrency::streams::streambuf<uint8_t>(sink).create_ostream());
    return out;
  }

  // What broke one connection has likely broken the idle ones, and each would cost a request to find out.
  void DropIdleConnections() { client_.reset(); }

  void Finish(Mailbox& mailbox, const std::string& failure) {
    if (!failure.empty() && !running_[&mailbox].cancellation.get_token().is_canceled()) DropIdleConnections();
    running_.erase(&mailbox);
    mailbox.Finish(failure);
    if (closing_) Close();
  }

  const Endpoint endpoint_;
  const Url url_;
  const std::optional<Url> proxy_;
  TlsSettings tls_;
  std::unique_ptr<http_client> client_;
  std::map<const Mailbox*, Running> running_;
  bool closing_ = false;

  std::mutex mutex_;
  std::condition_variable on_closed_;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

// The caller's side of one exchange.
class Exchange final : public HttpStream {
 public:
  Exchange(std::shared_ptr<Connections> connections, const HttpRequest& request, bool streamed, std::stop_token stop)
      : connections_(std::move(connections)),
        mailbox_(std::make_shared<Mailbox>(request, streamed)),
        stop_(std::move(stop)) {
    OnHttpThread([connections = connections_, mailbox = mailbox_, request] { connections->Start(request, mailbox); });
  }

  ~Exchange() override {
    if (!mailbox_->Abandon()) return;
    OnHttpThread(
        [connections = connections_, mailbox = mailbox_] { connections->Cancel(*mailbox, mailbox->overdue()); });
  }

  absl::Status AwaitHead() {
    KUBE_ASSIGN_OR_RETURN(head_, mailbox_->TakeHead(stop_));
    return absl::OkStatus();
  }

  const HttpResponse& head() const override { return head_; }

  absl::StatusOr<std::string> Read() override {
    KUBE_ASSIGN_OR_RETURN(Mailbox::Bytes bytes, mailbox_->TakeBody(stop_));
    if (bytes.was_full) {
      OnHttpThread([connections = connections_, mailbox = mailbox_] { connections->Resume(*mailbox); });
    }
    return std::move(bytes.data);
  }

 private:
  const std::shared_ptr<Connections> connections_;
  const std::shared_ptr<Mailbox> mailbox_;
  const std::stop_token stop_;
  HttpResponse head_;
};

bool HasControlCharacter(absl::string_view text) { return std::any_of(text.begin(), text.end(), absl::ascii_iscntrl); }

class HttpTransport final : public Transport {
 public:
  HttpTransport(Endpoint endpoint, std::shared_ptr<Connections> connections)
      : connections_(std::move(connections)), endpoint_(std::move(endpoint)) {}

  ~HttpTransport() override {
    OnHttpThread([connections = connections_] { connections->Close(); });
    connections_->AwaitClosed();
  }

  absl::StatusOr<HttpResponse> Send(const HttpRequest& request, const std::stop_token& stop) override {
    KUBE_ASSIGN_OR_RETURN(const auto exchange, Begin(request, /*streamed=*/false, stop));
    HttpResponse response = exchange->head();
    KUBE_ASSIGN_OR_RETURN(response.body, exchange->Read());
    return response;
  }

  absl::StatusOr<std::unique_ptr<HttpStream>> Open(const HttpRequest& request, const std::stop_token& stop) override {
    return Begin(request, /*streamed=*/true, stop);
  }

  absl::Status SetClientCertificate(const KeyPair& pair) override {
    const std::lock_guard lock(mutex_);
    if (pair == endpoint_.client) return absl::OkStatus();
    Endpoint changed = endpoint_;
    changed.client = pair;
    KUBE_ASSIGN_OR_RETURN(const TlsSettings tls, TlsSettings::Parse(changed));
    endpoint_ = std::move(changed);
    OnHttpThread([connections = connections_, tls] { connections->SetTls(tls); });
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<std::unique_ptr<HttpStream>> Begin(const HttpRequest& request, bool streamed,
                                                    const std::stop_token& stop) {
    if (stop.stop_requested()) return absl::CancelledError("the request was cancelled");
    for (const auto& [name, value] : request.headers) {
      if (HasControlCharacter(name) || HasControlCharacter(value)) {
        return absl::FailedPreconditionError("a request header holds a control character");
      }
    }
    auto exchange = std::make_unique<Exchange>(connections_, request, streamed, stop);
    KUBE_RETURN_IF_ERROR(exchange->AwaitHead());
    return exchange;
  }

  const std::shared_ptr<Connections> connections_;
  std::mutex mutex_;
  Endpoint endpoint_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

void StartHttpThread() {
  static std::once_flag once;
  std::call_once(once, [] {
    // The thread outlives main, so OpenSSL must not be torn down under it.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
    crossplat::threadpool::initialize_with_threads(1);
  });
}

absl::StatusOr<std::unique_ptr<Transport>> NewHttpTransport(const Endpoint& endpoint) {
  StartHttpThread();
  KUBE_ASSIGN_OR_RETURN(Url url, ParseUrl(endpoint.url));
  std::optional<Url> proxy;
  if (!endpoint.proxy_url.empty()) {
    if (!absl::StartsWithIgnoreCase(endpoint.proxy_url, "http://")) {
      return absl::InvalidArgumentError("the proxy's URL must start with http://: SOCKS and TLS proxies do not work");
    }
    absl::StatusOr<Url> parsed = ParseUrl(endpoint.proxy_url);
    KUBE_RETURN_IF_ERROR(Annotate(parsed.status(), "proxy"));
    proxy = *std::move(parsed);
  }
  if (HasControlCharacter(endpoint.tls_server_name)) {
    return absl::InvalidArgumentError("tls-server-name holds a control character");
  }
  TlsSettings tls;
  if (url.scheme == "https") {
    KUBE_ASSIGN_OR_RETURN(tls, TlsSettings::Parse(endpoint));
  }
  return std::make_unique<HttpTransport>(
      endpoint, std::make_shared<Connections>(endpoint, std::move(url), std::move(proxy), std::move(tls)));
}

}  // namespace evenkeel::kube
