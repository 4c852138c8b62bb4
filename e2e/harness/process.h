#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "e2e/harness/support.h"

namespace evenkeel::e2e {

using Args = std::vector<std::string>;

struct ProcessOptions {
  std::map<std::string, std::string> env;  // Added to ours.
  std::string input;                       // Standard input.
};

// A child process. It is killed with this object, or when the thread that started it ends, however that happens.
class Process {
 public:
  // A program without a slash is looked for on PATH.
  explicit Process(const Args& argv, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  bool Running();
  void Signal(int signal);

  // The exit code, or 128 plus the signal that ended it. Throws if it outlasts the timeout.
  int Wait(absl::Duration timeout = absl::Seconds(120));
  // SIGTERM, then Wait().
  int Stop();
  // SIGKILL, then Wait().
  void Kill();

  // What it has written so far.
  std::string Out() const;
  std::string Err() const;

  // A size from /proc/PID/status, such as "VmRSS" or "VmHWM".
  double MemoryMib(const std::string& field) const;

 private:
  std::string name_;
  TempDir files_;
  pid_t pid_;
  std::optional<int> exit_code_;
};

struct CommandResult {
  int exit_code;
  std::string out;
  std::string err;
};

// Runs a command to its end. (GoogleTest's fixtures have a Run of their own, hence the name.)
CommandResult RunCommand(const Args& argv, const ProcessOptions& options = {});

// Returns its standard output, and throws unless it exits with 0.
std::string MustRun(const Args& argv, const ProcessOptions& options = {});

Args Concat(Args first, const Args& second);

}  // namespace evenkeel::e2e
