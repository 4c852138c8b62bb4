#include "internal/kube/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <map>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_split.h"
#include "internal/kube/clock.h"
#include "internal/kube/limits.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {
namespace {

constexpr int kPollMilliseconds = 10;

std::vector<std::string> EnvironmentFor(const Command& command) {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    variables.insert(std::pair<std::string, std::string>(absl::StrSplit(*entry, absl::MaxSplits('=', 1))));
  }
  for (const auto& [name, value] : command.env) variables[name] = value;
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(absl::StrCat(name, "=", value));
  return entries;
}

std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

absl::StatusOr<pid_t> Spawn(const Command& command, int output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  if (!command.share_stdin) posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

  // The signals that we block or ignore are not the program's business.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> argv = command.argv;
  std::vector<std::string> env = EnvironmentFor(command);
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, argv[0].c_str(), &files, &attributes, NullTerminated(argv).data(), NullTerminated(env).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) return absl::ErrnoToStatus(error, "cannot run it");
  return pid;
}

// Waits a moment for output. Returns whether there was any.
bool ReadSome(int pipe, std::string& output) {
  pollfd readable{.fd = pipe, .events = POLLIN};
  if (poll(&readable, 1, kPollMilliseconds) <= 0) return false;
  std::array<char, 65536> buffer;
  const ssize_t size = read(pipe, buffer.data(), buffer.size());
  if (size > 0) output.append(buffer.data(), size);
  return size > 0;
}

}  // namespace

absl::StatusOr<std::string> RunCommand(const Command& command, absl::Duration timeout, const std::stop_token& stop) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "pipe");
  // The program's exit ends the wait, not the pipe's: it may leave a child, such as a browser, that holds the pipe.
  const absl::Cleanup close_pipe = [&] {
    for (const int end : ends) close(end);
  };
  KUBE_ASSIGN_OR_RETURN(const pid_t pid, Spawn(command, ends[1]));

  const absl::Duration deadline = SystemClock().Uptime() + timeout;
  std::string output;
  int exit_status = 0;
  bool running = true;
  while (true) {
    running = running && waitpid(pid, &exit_status, WNOHANG) == 0;
    if (!ReadSome(ends[0], output) && !running) break;
    absl::Status failure;
    if (output.size() > kMaxCredentialBytes) failure = absl::ResourceExhaustedError("it prints too much");
    if (SystemClock().Uptime() > deadline) failure = absl::DeadlineExceededError("it did not finish in time");
    if (stop.stop_requested()) failure = absl::CancelledError("it was cancelled");
    if (failure.ok()) continue;
    if (running) {
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
    }
    return failure;
  }
  if (WIFSIGNALED(exit_status)) return absl::UnknownError(absl::StrCat("it died of signal ", WTERMSIG(exit_status)));
  if (exit_status != 0) return absl::UnknownError(absl::StrCat("it exited with code ", WEXITSTATUS(exit_status)));
  return output;
}

}  // namespace evenkeel::kube
