#include "e2e/harness/support.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "e2e/harness/process.h"
#include "internal/codec/yaml.h"

namespace evenkeel::e2e {

int BindLoopback(int type, int port) {
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int fd = socket(AF_INET, type | SOCK_CLOEXEC, 0);
  if (bind(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return fd;
  close(fd);
  return -1;
}

absl::Duration Patiently(absl::Duration deadline) {
  const char* text = std::getenv("EVENKEEL_E2E_PATIENCE");
  double factor = 1;
  if (text != nullptr && !absl::SimpleAtod(text, &factor)) throw HarnessError("EVENKEEL_E2E_PATIENCE is not a number");
  return deadline * factor;
}

bool Eventually(absl::FunctionRef<bool()> condition, absl::Duration timeout) {
  const absl::Time deadline = absl::Now() + Patiently(timeout);
  for (absl::Duration pause = absl::Milliseconds(10); !condition();) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(pause);
    pause = std::min(pause * 1.5, absl::Milliseconds(100));
  }
  return true;
}

void WaitFor(const std::string& what, absl::FunctionRef<bool()> condition, absl::Duration timeout) {
  if (!Eventually(condition, timeout)) throw HarnessError("timed out waiting for " + what);
}

std::string ReadFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw HarnessError("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void WriteFile(const std::filesystem::path& path, const std::string& text) {
  const std::string draft = path.string() + ".draft";
  if (!(std::ofstream(draft, std::ios::binary) << text << std::flush)) throw HarnessError("cannot write " + draft);
  std::filesystem::rename(draft, path);
}

Json Yaml(const std::string& text) { return YamlDocuments(text).at(0); }

Json YamlDocuments(const std::string& text) {
  const absl::StatusOr<std::vector<codec::Document>> documents = codec::ReadDocuments(text);
  if (!documents.ok()) throw HarnessError(documents.status().ToString());
  Json values = Json::array();
  for (const codec::Document& document : *documents) values.push_back(document.value());
  return values;
}

Json At(const Json& object, const std::string& pointer) {
  const Json::json_pointer where(pointer);
  return object.contains(where) ? object.at(where) : Json();
}

Json Condition(const Json& object, const std::string& type) {
  for (const Json& condition : At(object, "/status/conditions")) {
    if (condition.at("type") == type) return condition;
  }
  return Json::object();
}

std::string Timestamp(absl::Time time) { return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone()); }

std::filesystem::path SourcePath(const std::string& relative) {
  return std::filesystem::path(EVENKEEL_SOURCE_DIR) / relative;
}

std::string EvenkeelBinary() {
  const char* named = std::getenv("EVENKEEL_BINARY");
  return named != nullptr ? named : EVENKEEL_BUILT_BINARY;
}

std::string KubernetesTool(const std::string& name) {
  static const std::string folder(absl::StripAsciiWhitespace(MustRun({SourcePath("hack/control-plane.sh")})));
  return absl::StrCat(folder, "/", name);
}

int FreePort() {
  // Below the kernel's ephemeral range, so that no outgoing connection takes the port while its server restarts.
  std::random_device random;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const int port = std::uniform_int_distribution(20000, 32000)(random);
    // The UDP port of the same number stays bound: that is our claim on it among test programs.
    if (BindLoopback(SOCK_DGRAM, port) < 0) continue;
    if (const int probe = BindLoopback(SOCK_STREAM, port); probe >= 0) {
      close(probe);
      return port;
    }
  }
  throw HarnessError("found no free port");
}

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "evenkeel-e2e-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw HarnessError("cannot create " + pattern);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace evenkeel::e2e
