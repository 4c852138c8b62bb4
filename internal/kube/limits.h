#pragma once

#include <cstddef>

// The limits on what we read. docs/limits.md lists them for users.
namespace evenkeel::kube {

inline constexpr size_t kMiB = size_t{1} << 20;

// One response, such as a page of a list.
inline constexpr size_t kMaxResponseBytes = 64 * kMiB;
// One object, in a watch or in a dump. etcd stores at most 1.5 MiB by default.
inline constexpr size_t kMaxObjectBytes = 16 * kMiB;
// A kubeconfig, a certificate, key or token file, or the output of a credential plugin.
inline constexpr size_t kMaxCredentialBytes = 8 * kMiB;
// A dump of a cluster.
inline constexpr size_t kMaxDumpBytes = 8192 * kMiB;
// Nesting of maps and lists in JSON and in a kubeconfig.
inline constexpr size_t kMaxDepth = 100;
// The values in a kubeconfig, with its aliases expanded.
inline constexpr size_t kMaxKubeconfigValues = 200'000;
// A server's message as we repeat it.
inline constexpr size_t kMaxMessageBytes = 1024;

}  // namespace evenkeel::kube
