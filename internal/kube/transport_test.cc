#include "internal/kube/transport.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>

#include "absl/strings/match.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "internal/kube/fakes/fakes.h"
#include "internal/kube/fakes/loopback.h"

namespace evenkeel::kube {
namespace {

using testing::HasSubstr;

constexpr char kChunkedHead[] = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

std::string Chunk(absl::string_view bytes) { return absl::StrCat(absl::Hex(bytes.size()), "\r\n", bytes, "\r\n"); }

absl::StatusOr<HttpResponse> SendOnce(const Endpoint& endpoint, const HttpRequest& request = {.target = "/"}) {
  return NewHttpTransport(endpoint).value()->Send(request, {});
}

TEST(Transport, TrustsOnlyTheGivenAuthorityAndTheRightName) {
  const KeyPair pair = NewCertificate("api", "IP:127.0.0.1,DNS:api.internal");
  const LoopbackServer server({.certificate = pair});
  EXPECT_EQ(SendOnce({.url = server.url(), .ca_pem = pair.certificate}).value().body, "ok");
  EXPECT_EQ(server.received().size(), 1);

  for (const Endpoint& endpoint : {
           Endpoint{.url = server.url()},
           Endpoint{.url = server.url(), .ca_pem = NewCertificate("api", "IP:127.0.0.1").certificate},
           Endpoint{.url = server.url(), .ca_pem = pair.certificate, .tls_server_name = "other.internal"},
       }) {
    const absl::Status status = SendOnce(endpoint).status();
    EXPECT_TRUE(absl::IsFailedPrecondition(status)) << status;
    EXPECT_THAT(status.message(), HasSubstr("certificate verify failed"));
  }
  EXPECT_EQ(server.received().size(), 1);
  EXPECT_TRUE(SendOnce({.url = server.url(), .skip_verify = true}).ok());
}

TEST(Transport, SendsAndVerifiesTheTlsServerName) {
  const KeyPair pair = NewCertificate("api", "DNS:api.internal");
  const LoopbackServer server({.certificate = pair});
  EXPECT_FALSE(SendOnce({.url = server.url(), .ca_pem = pair.certificate}).ok());
  ASSERT_TRUE(SendOnce({.url = server.url(), .ca_pem = pair.certificate, .tls_server_name = "api.internal"}).ok());
  EXPECT_EQ(server.received().back().server_name, "api.internal");
}

TEST(Transport, ReachesAnIpv6Address) {
  const KeyPair pair = NewCertificate("api", "IP:::1");
  const LoopbackServer server({.address = "::1", .certificate = pair});
  if (server.port() == 0) GTEST_SKIP() << "this machine has no IPv6 loopback";
  const auto response = SendOnce({.url = server.url(), .ca_pem = pair.certificate});
  ASSERT_TRUE(response.ok()) << response.status();
  EXPECT_EQ(response->body, "ok");
}

TEST(Transport, TunnelsThroughAProxy) {
  const KeyPair pair = NewCertificate("api", "DNS:api.invalid,IP:::1");
  const LoopbackServer proxy({.certificate = pair, .proxy = true});
  for (const std::string authority : {"api.invalid:6443", "[::1]:6443"}) {
    const auto response = SendOnce({.url = "https://" + authority,
                                    .ca_pem = pair.certificate,
                                    .proxy_url = absl::StrCat("http://me:p%40ss@127.0.0.1:", proxy.port())});
    ASSERT_TRUE(response.ok()) << response.status();
    EXPECT_THAT(proxy.received().back().tunnel, testing::StartsWith("CONNECT " + authority + " "));
    EXPECT_THAT(proxy.received().back().tunnel, HasSubstr("Proxy-Authorization: Basic bWU6cEBzcw=="));
  }
}

TEST(Transport, KeepsThePathPrefixTheEscapesAndRepeatedHeaders) {
  const LoopbackServer server({});
  const HttpRequest request{.target = WithQuery(Path(kPods, "a b", "x?y"), "q", "1&2=%+#"),
                            .headers = {{"Impersonate-Group", "a"}, {"Impersonate-Group", "b"}}};
  ASSERT_TRUE(SendOnce({.url = server.url() + "/k8s/c-1/"}, request).ok());
  const std::string head = server.received().back().head;
  EXPECT_THAT(head, testing::StartsWith("GET /k8s/c-1/api/v1/namespaces/a%20b/pods/x%3Fy?q=1%262%3D%25%2B%23 HTTP"));
  EXPECT_THAT(head, HasSubstr("\r\nImpersonate-Group:a\r\nImpersonate-Group:b\r\n"));

  EXPECT_FALSE(SendOnce({.url = server.url()}, {.target = "/", .headers = {{"A", "b\r\nC: d"}}}).ok());
  EXPECT_EQ(server.received().size(), 1);
}

TEST(Transport, FollowsNoRedirect) {
  const LoopbackServer elsewhere({});
  const LoopbackServer server({}, [&](const Received&, const auto& write) {
    return write(LoopbackServer::Reply(302, "", "Location: " + elsewhere.url() + "\r\n"));
  });
  EXPECT_EQ(SendOnce({.url = server.url()}).value().code, 302);
  EXPECT_EQ(elsewhere.connections(), 0);
}

TEST(Transport, NeverResendsAWriteWhoseConnectionDrops) {
  const LoopbackServer server({}, [](const Received& request, const auto& write) {
    return absl::StartsWith(request.head, "GET") && write(LoopbackServer::Reply(200, "ok"));
  });
  const auto transport = NewHttpTransport({.url = server.url()}).value();
  for (const HttpRequest& write :
       {HttpRequest{.method = "POST", .target = "/", .body = "{}"}, HttpRequest{.method = "DELETE", .target = "/"}}) {
    ASSERT_TRUE(transport->Send({.target = "/"}, {}).ok());
    EXPECT_TRUE(absl::IsUnavailable(transport->Send(write, {}).status()));
  }
  EXPECT_EQ(server.received().size(), 4);
  EXPECT_EQ(server.connections(), 2);
}

TEST(Transport, TellsAnUnsentRequestFromAnUnansweredOne) {
  // The server takes the connection, and never finishes the TLS handshake because it waits for plain HTTP.
  const LoopbackServer mute({}, [](const Received&, const auto&) { return true; });
  HttpRequest request{.method = "POST", .target = "/", .body = "{}", .timeout = absl::Milliseconds(100)};
  const std::string tls_url = absl::StrCat("https://127.0.0.1:", mute.port());
  EXPECT_TRUE(absl::IsFailedPrecondition(SendOnce({.url = tls_url, .skip_verify = true}, request).status()));

  // On a busy machine the time may be over before the request is sent, and then it must not arrive.
  absl::Status status;
  for (; absl::IsFailedPrecondition(status = SendOnce({.url = mute.url()}, request).status()); request.timeout *= 2) {
  }
  EXPECT_TRUE(absl::IsDeadlineExceeded(status)) << status;
  EXPECT_TRUE(BecomesTrue([&] { return mute.received().size() == 1; }));
}

TEST(Transport, RefusesAnOversizedResponse) {
  const LoopbackServer server({}, [](const Received&, const auto& write) {
    for (write(kChunkedHead); write(Chunk(std::string(4096, 'x')));) {
    }
    return false;
  });
  EXPECT_TRUE(
      absl::IsResourceExhausted(SendOnce({.url = server.url()}, {.target = "/", .max_response_bytes = kMiB}).status()));
}

TEST(Transport, HoldsBackTheSenderOfAnUnreadStreamAndNoOneElse) {
  constexpr size_t kTotal = 96 * kMiB;
  std::atomic<size_t> sent = 0;
  const LoopbackServer server({}, [&](const Received& request, const auto& write) {
    if (!absl::StartsWith(request.head, "GET /stream")) return write(LoopbackServer::Reply(200, "ok"));
    const std::string chunk = Chunk(std::string(kMiB / 16, 'x'));
    for (write(kChunkedHead); sent < kTotal && write(chunk);) sent += kMiB / 16;
    return write(Chunk(""));
  });
  const auto transport = NewHttpTransport({.url = server.url()}).value();
  const auto stream = transport->Open({.target = "/stream"}, {}).value();
  for (size_t before = 1; std::exchange(before, sent) != sent;) absl::SleepFor(absl::Milliseconds(100));
  EXPECT_LT(sent, kTotal / 2);
  EXPECT_EQ(transport->Send({.target = "/"}, {}).value().body, "ok");

  size_t total = 0;
  for (size_t size = 0; (size = stream->Read().value().size()) > 0;) total += size;
  EXPECT_EQ(total, kTotal);
}

TEST(Transport, AStreamDeliversShortEventsAndEndsOnAStop) {
  const LoopbackServer server({}, [](const Received&, const auto& write) { return write(kChunkedHead + Chunk("a")); });
  const auto transport = NewHttpTransport({.url = server.url()}).value();
  std::stop_source stop;
  const auto stream = transport->Open({.target = "/"}, stop.get_token()).value();
  EXPECT_EQ(stream->Read().value(), "a");
  const std::jthread stopper([&] { stop.request_stop(); });
  EXPECT_TRUE(absl::IsCancelled(stream->Read().status()));
}

TEST(Transport, GathersATrickleAfterItsFirstBytesUntilTheStreamEnds) {
  absl::Notification first_read;
  const LoopbackServer server({}, [&](const Received&, const auto& write) {
    write(kChunkedHead + Chunk("a"));
    first_read.WaitForNotification();
    for (const char* bytes : {"b", "c"}) {
      write(Chunk(bytes));
      absl::SleepFor(absl::Milliseconds(50));
    }
    return write(Chunk(""));
  });
  const auto transport = NewHttpTransport({.url = server.url()}).value();
  const auto stream = transport->Open({.target = "/", .gather_time = absl::Hours(1)}, {}).value();
  EXPECT_EQ(stream->Read().value(), "a");
  first_read.Notify();
  EXPECT_EQ(stream->Read().value(), "bc");
  EXPECT_EQ(stream->Read().value(), "");
}

TEST(Transport, AStreamThatIsCutDoesNotEndCleanly) {
  const LoopbackServer server({}, [](const Received&, const auto& write) { return !write(kChunkedHead + Chunk("a")); });
  const auto transport = NewHttpTransport({.url = server.url()}).value();
  const auto stream = transport->Open({.target = "/"}, {}).value();
  EXPECT_EQ(stream->Read().value(), "a");
  EXPECT_TRUE(absl::IsUnavailable(stream->Read().status()));
}

TEST(Transport, NamesWhatIsWrongWithAnEndpoint) {
  const KeyPair pair = NewCertificate("a");
  const std::string url = "https://127.0.0.1:1";
  const std::pair<Endpoint, std::string> cases[] = {
      {{.url = "ftp://x"}, "https://"},
      {{.url = "https://x:http"}, "port"},
      {{.url = url, .ca_pem = "text"}, "no PEM certificate"},
      {{.url = url, .proxy_url = "socks5://127.0.0.1:1"}, "SOCKS"},
      {{.url = url, .client = {pair.certificate, "text"}}, "client key is missing"},
      {{.url = url, .client = {pair.certificate, NewCertificate("b").key}}, "does not belong"},
  };
  for (const auto& [endpoint, words] : cases)
    EXPECT_THAT(NewHttpTransport(endpoint).status().message(), HasSubstr(words));
}

}  // namespace
}  // namespace evenkeel::kube
