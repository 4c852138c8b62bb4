#include "internal/kube/config.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "internal/kube/fakes/fakes.h"
#include "internal/kube/fakes/loopback.h"
#include "internal/kube/input.h"

namespace evenkeel::kube {
namespace {

using testing::HasSubstr;
using testing::Not;

class ConfigTest : public testing::Test {
 protected:
  ConfigTest() { dir_.Write("ca.crt", authority_.certificate); }

  std::string Kubeconfig(const std::string& user, const std::string& cluster = "") const {
    return absl::StrCat("current-context: c\ncontexts:\n- name: c\n  context: {cluster: k, user: u}\n",
                        "clusters:\n- name: k\n  cluster: {",
                        cluster.empty() ? "certificate-authority: ca.crt, server: '" + server_.url() + "'" : cluster,
                        "}\nusers:\n- name: u\n  user: {", user, "}\n");
  }

  absl::StatusOr<Config> Load(ConfigOptions options) {
    options.service_account_dir = dir_.path() + "/account";
    options.environment = [this](const std::string& name) { return environment_[name]; };
    return LoadConfig(options);
  }
  absl::StatusOr<Config> LoadText(const std::string& text) { return Load({.kubeconfig = dir_.Write("config", text)}); }

  std::unique_ptr<Client> Connect(const absl::StatusOr<Config>& config) {
    return Client::Connect(config.value(), {.clock = &clock_}).value();
  }
  // What the server sees of one request.
  Received Ask(Client& client) {
    const absl::Status status = client.Get("/").status();
    EXPECT_TRUE(status.ok()) << status;
    return status.ok() ? server_.received().back() : Received();
  }

  std::string PluginUser(const std::string& script, const std::string& more = "") {
    dir_.Write("bin/plugin", "#!/bin/sh\ncd \"$(dirname \"$0\")\"\n" + script);
    return absl::StrCat("exec: {apiVersion: client.authentication.k8s.io/v1, command: ./bin/plugin", more, "}");
  }
  static std::string PrintCredential(const std::string& status) {
    return R"(cat <<END
{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {)" +
           status + "}}\nEND\n";
  }

  const KeyPair authority_ = NewCertificate("api", "IP:127.0.0.1");
  const LoopbackServer server_{{.certificate = authority_}};
  const ScratchDir dir_;
  FakeClock clock_;
  std::map<std::string, std::string> environment_;
};

TEST_F(ConfigTest, SendsEachKindOfUsersHeader) {
  const std::pair<std::string, std::string> cases[] = {
      {"token: 0123", "Authorization:Bearer 0123\r\n"},
      {"token: old, tokenFile: token", "Authorization:Bearer from-file\r\n"},
      {"username: me, password: pw", "Authorization:Basic bWU6cHc=\r\n"},
      {"auth-provider: {name: oidc, config: {id-token: jwt}}", "Authorization:Bearer jwt\r\n"},
      {"token: t, as: her, as-groups: [g]", "Impersonate-Group:g\r\nImpersonate-User:her\r\n"},
      {"<<: {token: merged}", "Authorization:Bearer merged\r\n"},
      {"", "User-Agent:evenkeel/"},
  };
  dir_.Write("token",
             "\xEF\xBB\xBF"
             "from-file\r\n");
  for (const auto& [user, header] : cases)
    EXPECT_THAT(Ask(*Connect(LoadText(Kubeconfig(user)))).head, HasSubstr(header));
}

TEST_F(ConfigTest, PresentsAClientCertificateFromData) {
  const KeyPair pair = NewCertificate("alice");
  const std::string user = absl::StrCat("client-certificate-data: ", absl::Base64Escape(pair.certificate),
                                        ", client-key-data: ", absl::Base64Escape(pair.key));
  EXPECT_EQ(Ask(*Connect(LoadText(Kubeconfig(user)))).client_name, "alice");
}

TEST_F(ConfigTest, FollowsFilesAsTheyRotateAndOutlivesTheirAbsence) {
  const auto rotate = [&](const std::string& name) {
    const KeyPair pair = NewCertificate(name);
    dir_.Write("tls.crt", pair.certificate);
    dir_.Write("tls.key", pair.key);
    return dir_.Write("token", name);
  };
  rotate("first");
  const auto client =
      Connect(LoadText(Kubeconfig("client-certificate: tls.crt, client-key: tls.key, tokenFile: token")));
  EXPECT_EQ(Ask(*client).client_name, "first");

  const std::string token_file = rotate("second");
  clock_.Advance(absl::Minutes(1));
  EXPECT_EQ(Ask(*client).client_name, "second");
  std::filesystem::remove(token_file);
  clock_.Advance(absl::Minutes(1));
  EXPECT_THAT(Ask(*client).head, HasSubstr("Bearer second\r\n"));
}

TEST_F(ConfigTest, RunsAPluginAgainOnlyWhenItsTokenExpires) {
  const std::string script =
      R"(echo "$KUBERNETES_EXEC_INFO" > info; echo >> runs)"
      "\n" +
      PrintCredential(R"x("token": "$1-$WHO-$(wc -l < runs)", "expirationTimestamp": "2023-11-14T23:00:00Z")x");
  const auto client = Connect(LoadText(
      Kubeconfig(PluginUser(script, ", args: ['a b'], env: [{name: WHO, value: me}], provideClusterInfo: true"))));
  Ask(*client);
  EXPECT_THAT(Ask(*client).head, HasSubstr("Bearer a b-me-1\r\n"));
  clock_.Advance(absl::Hours(1));
  EXPECT_THAT(Ask(*client).head, HasSubstr("Bearer a b-me-2\r\n"));
  EXPECT_THAT(ReadSmallFile(dir_.path() + "/bin/info").value(), HasSubstr("\"server\":\"" + server_.url()));
}

TEST_F(ConfigTest, APluginsExtensionKeepsItsTypes) {
  const Config config =
      LoadText(Kubeconfig(PluginUser("", ", provideClusterInfo: true"), R"(server: a.invalid, extensions:
      [{name: client.authentication.k8s.io/exec, extension: [1, 1.5, true, "2", two]}])"))
          .value();
  EXPECT_THAT(config.user.exec.value().cluster_info, HasSubstr(R"("config":[1,1.5,true,"2","two"])"));
}

TEST_F(ConfigTest, PresentsAPluginsCertificate) {
  const KeyPair pair = NewCertificate("bob");
  const std::string script =
      PrintCredential(absl::StrCat(R"("clientCertificateData": ")", absl::CEscape(pair.certificate),
                                   R"(", "clientKeyData": ")", absl::CEscape(pair.key), "\""));
  EXPECT_EQ(Ask(*Connect(LoadText(Kubeconfig(PluginUser(script))))).client_name, "bob");
}

TEST_F(ConfigTest, SaysHowAPluginFailedWithoutItsOutput) {
  const std::pair<std::string, std::string> cases[] = {
      {"echo s3cret; exit 3", "exited with code 3"},
      {"echo '{\"status\": {\"token\": \"s3cret\"'", "not an ExecCredential"},
      {"echo '{\"status\": {\"token\": \"s3cret\"}}'", "not an ExecCredential"},
      {"echo '*s3cret'", "not an ExecCredential"},
      {PrintCredential(""), "must give a token"},
      {PrintCredential(R"("token": "s3cret\nX: y")"), "line break"},
      {"exec yes s3cret", "too much"},
  };
  for (const auto& [script, words] : cases) {
    const absl::Status status = Connect(LoadText(Kubeconfig(PluginUser(script))))->Get("/").status();
    EXPECT_TRUE(absl::IsUnauthenticated(status)) << status;
    EXPECT_THAT(status.message(), testing::AllOf(HasSubstr(words), Not(HasSubstr("s3cret"))));
  }
  const auto hanging = Connect(LoadText(Kubeconfig(PluginUser("exec sleep 600"))));
  EXPECT_THAT(hanging->Call({.target = "/", .timeout = absl::Milliseconds(50)}).status().message(),
              HasSubstr("in time"));
  const auto missing = Connect(LoadText(Kubeconfig(
      "exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: ./none, installHint: Get it here}")));
  EXPECT_THAT(missing->Get("/").status().message(), HasSubstr("not installed. Get it here"));
  EXPECT_THAT(server_.received(), testing::IsEmpty());
}

TEST_F(ConfigTest, MergesAListWhereTheFirstDefinitionWinsWhole) {
  dir_.Write("other/token", "t");
  const std::string first = dir_.Write("other/first", R"(
users: [{name: u, user: {tokenFile: token}}]
contexts: [{name: second, context: {cluster: k, namespace: ops}}])");
  environment_["KUBECONFIG"] = absl::StrCat(dir_.path(), "/missing::", dir_.Write("empty", ""), ":", first, ":",
                                            dir_.Write("config", Kubeconfig("token: loses")));
  const Config config = Load({}).value();
  EXPECT_EQ(config.user.token, "");
  EXPECT_EQ(config.user.token_file, dir_.path() + "/other/token");
  EXPECT_EQ(config.endpoint.ca_pem, authority_.certificate);
  EXPECT_EQ(Load({.context = "second"}).value().default_namespace, "ops");
  EXPECT_THAT(Load({.context = "typo"}).status().message(),
              HasSubstr("no context is named \"typo\"; there are: c, second"));
}

TEST_F(ConfigTest, UsesThePodsServiceAccountBeforeTheHomeFolder) {
  environment_ = {{"HOME", dir_.path()}};
  EXPECT_THAT(Load({}).status().message(), HasSubstr("no cluster is configured"));
  dir_.Write(".kube/config", Kubeconfig("token: t", "server: home.invalid"));
  EXPECT_EQ(Load({}).value().endpoint.url, "https://home.invalid");

  dir_.Write("account/token", "pod-token");
  dir_.Write("account/ca.crt", authority_.certificate);
  dir_.Write("account/namespace", "evenkeel-system\n");
  environment_["KUBERNETES_SERVICE_HOST"] = "127.0.0.1";
  environment_["KUBERNETES_SERVICE_PORT"] = absl::StrCat(server_.port());
  EXPECT_EQ(Load({}).value().default_namespace, "evenkeel-system");
  EXPECT_THAT(Ask(*Connect(Load({}))).head, HasSubstr("Bearer pod-token\r\n"));
  environment_["KUBERNETES_SERVICE_HOST"] = "fd00::1";
  EXPECT_EQ(Load({}).value().endpoint.url, absl::StrCat("https://[fd00::1]:", server_.port()));

  // A KUBECONFIG with a typing error must not lead to another cluster.
  environment_["KUBECONFIG"] = dir_.path() + "/missing";
  EXPECT_THAT(Load({}).status().message(), HasSubstr("no file in KUBECONFIG exists"));
}

TEST_F(ConfigTest, SendsNoCredentialsOverPlainHttp) {
  const LoopbackServer plain({});
  ASSERT_TRUE(Connect(LoadText(Kubeconfig("token: s3cret", "server: '" + plain.url() + "'")))->Get("/").ok());
  EXPECT_THAT(plain.received().back().head, Not(HasSubstr("s3cret")));
}

TEST_F(ConfigTest, ChoosesTheProxyAsKubectlDoes) {
  environment_ = {{"https_proxy", "proxy.invalid:3128"},
                  {"NO_PROXY", "Corp.invalid, .sub.invalid,192.0.2.0/25,port.invalid:8443,2001:db8::/32"}};
  const std::pair<std::string, bool> proxied[] = {
      {"api.invalid", true},  {"corp.invalid", false},      {"a.corp.invalid", false}, {"xcorp.invalid", true},
      {"sub.invalid", true},  {"a.sub.invalid", false},     {"192.0.2.127", false},    {"192.0.2.128", true},
      {"port.invalid", true}, {"port.invalid:8443", false}, {"[2001:db8::1]", false},  {"127.0.0.1:6443", false},
  };
  for (const auto& [host, want] : proxied) {
    EXPECT_EQ(LoadText(Kubeconfig("", "server: 'https://" + host + "'")).value().endpoint.proxy_url,
              want ? "http://proxy.invalid:3128" : "")
        << host;
  }
  EXPECT_EQ(
      LoadText(Kubeconfig("", "server: corp.invalid, proxy-url: 'http://own.invalid'")).value().endpoint.proxy_url,
      "http://own.invalid");
}

TEST_F(ConfigTest, ReadsAFileHoweverItWasSaved) {
  const std::string clean = Kubeconfig("token: t");
  std::string utf16 = "\xFF\xFE";
  for (const char c : clean) utf16 += {c, '\0'};
  for (const std::string& text : {"\xEF\xBB\xBF" + clean, absl::StrReplaceAll(clean, {{"\n", "\r\n"}}), utf16,
                                  "---\n# Mine\n" + clean + "preferences: null\n...\n"}) {
    EXPECT_EQ(LoadText(text).value().user.token, "t");
  }
  EXPECT_EQ(LoadText(R"({"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "k"}}],
	"clusters": [{"name": "k", "cluster": {"server": "https:\/\/a.invalid"}}], "users": null})")
                .value()
                .endpoint.url,
            "https://a.invalid");
}

TEST_F(ConfigTest, DoesNotEchoASecretThatStandsInPlaceOfItsFile) {
  const absl::Status key = LoadText(Kubeconfig("client-key: \"BEGIN\\nhunter2\"")).status();
  EXPECT_THAT(std::string(key.message()), testing::AllOf(HasSubstr("client-key"), Not(HasSubstr("hunter2"))));
  const absl::Status token = Connect(LoadText(Kubeconfig("tokenFile: hunter2")))->Get("/").status();
  EXPECT_THAT(std::string(token.message()), testing::AllOf(HasSubstr("token file"), Not(HasSubstr("hunter2"))));
}

TEST_F(ConfigTest, NamesTheFaultInAFileWithoutItsSecrets) {
  std::string bomb = "a0: &a0 [s3cret, s3cret]\n";
  for (int i = 1; i < 40; ++i) absl::StrAppendFormat(&bomb, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
  const std::pair<std::string, std::string> cases[] = {
      {"", "it has no contexts"},
      {"contexts: [{name: a}]", "current-context is not set"},
      {"s3cret", "expected a map"},
      {"a: 1\nb: [s3cret", "not valid YAML"},
      {"a: *s3cret", "not valid YAML"},
      {"users: []\nusers: []", "line 2: this key appears twice"},
      {Kubeconfig("token: [s3cret]"), "users[0].user.token: expected text"},
      {Kubeconfig("client-key-data: 's3cret!'"), "client-key-data is not base64"},
      {Kubeconfig("client-certificate: ca.crt"), "must be given together"},
      {Kubeconfig("auth-provider: {name: gcp}"), "exec plugin"},
      {Kubeconfig("", "server: a, certificate-authority: none.crt"), "none.crt: No such file"},
      {Kubeconfig("", "server: a, certificate-authority: ca.crt, insecure-skip-tls-verify: true"), "both"},
      {Kubeconfig("", "server: 'https://me:s3cret@a:b'"), "port"},
      {bomb, "over the limit"},
      {"&a [*a]", "levels deep"},
      {std::string(5000, '['), "levels deep"},
      {std::string(kMaxCredentialBytes + 1, '#'), "limit of 8 MiB"},
  };
  for (const auto& [text, words] : cases) {
    EXPECT_THAT(LoadText(text).status().message(), testing::AllOf(HasSubstr(words), Not(HasSubstr("s3cret"))));
  }
}

}  // namespace
}  // namespace evenkeel::kube
