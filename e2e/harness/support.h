#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"

namespace evenkeel::e2e {

using Json = nlohmann::json;

// The harness throws this when it cannot do what a test asked. GoogleTest reports it as that test's failure.
class HarnessError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Stretches a deadline by $EVENKEEL_E2E_PATIENCE (1), for sanitizers and overloaded machines.
absl::Duration Patiently(absl::Duration deadline);

// Polls until `condition` holds. False if it still does not after the (stretched) timeout.
[[nodiscard]] bool Eventually(absl::FunctionRef<bool()> condition, absl::Duration timeout = absl::Seconds(60));

// The same, but throws "timed out waiting for WHAT".
void WaitFor(const std::string& what, absl::FunctionRef<bool()> condition, absl::Duration timeout = absl::Seconds(60));

std::string ReadFile(const std::filesystem::path& path);
// Replaces the file in one step, as a kubelet does with a mounted token.
void WriteFile(const std::filesystem::path& path, const std::string& text);

// The first document in `text`, and all of them as an array.
Json Yaml(const std::string& text);
Json YamlDocuments(const std::string& text);

// The value at a JSON pointer such as "/status/totals/evicted", or null if there is none.
Json At(const Json& object, const std::string& pointer);

// The object's status condition of this type, or an empty object.
Json Condition(const Json& object, const std::string& type);

// A time as Kubernetes writes it.
std::string Timestamp(absl::Time time);

// A path inside the checkout.
std::filesystem::path SourcePath(const std::string& relative);

// $EVENKEEL_BINARY, or else the binary of this build.
std::string EvenkeelBinary();

// The path of etcd, kubectl, helm or another program that hack/control-plane.sh finds.
std::string KubernetesTool(const std::string& name);

// A socket of this type that is bound to the loopback port, or -1.
int BindLoopback(int type, int port);

// A loopback port that is free, and that no other test program will be given while this one runs.
int FreePort();

// A new folder that is removed with this object.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  std::string operator/(const std::string& name) const { return path_ / name; }
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace evenkeel::e2e
