#include "e2e/install/isolation.h"

#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace evenkeel::e2e {
namespace {

const uid_t kStartingUser = geteuid();

bool WriteSetting(const std::string& name, const std::string& text) {
  return static_cast<bool>(std::ofstream("/proc/self/" + name) << text << std::flush);
}

bool BecomeRootOfUserNamespace() {
  const gid_t group = getegid();
  return unshare(CLONE_NEWUSER) == 0 && WriteSetting("setgroups", "deny") &&
         WriteSetting("uid_map", absl::StrCat("0 ", kStartingUser, " 1")) &&
         WriteSetting("gid_map", absl::StrCat("0 ", group, " 1"));
}

bool RaiseLoopback() {
  const int fd = socket(AF_INET, SOCK_DGRAM, 0);
  const absl::Cleanup closer = [fd] { close(fd); };
  ifreq request{.ifr_ifrn = {"lo"}};
  request.ifr_flags = IFF_UP;
  return ioctl(fd, SIOCSIFFLAGS, &request) == 0;
}

}  // namespace

bool EnterPrivateNetwork() {
  static const bool entered = [] {
    // Finding the control plane may download it, so do that while there is a network.
    setenv("EVENKEEL_K8S_BIN", KubernetesTool("").c_str(), /*overwrite=*/1);
    return (kStartingUser == 0 || BecomeRootOfUserNamespace()) && unshare(CLONE_NEWNET) == 0 && RaiseLoopback();
  }();
  return entered;
}

Args Confined(const std::filesystem::path& root, const Args& environment, const Args& argv) {
  // Without real root there is no second user to change to, so ours is given the image's number.
  const Args user =
      kStartingUser == 0 ? Args{"--setuid=65532", "--setgid=65532"} : Args{"--map-user=65532", "--map-group=65532"};
  const Args chroot = Concat({"unshare", "--root=" + root.string()}, user);
  return Concat(Concat({"env", "--ignore-environment"}, environment), Concat(chroot, argv));
}

}  // namespace evenkeel::e2e
