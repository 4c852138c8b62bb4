#pragma once

#include <string>

namespace evenkeel::cmd {

struct RunOptions {
  std::string kubeconfig;
  std::string context;
  double requests_per_second = 100;
  int burst = 200;

  bool leader_elect = false;
  std::string lease_namespace;
  std::string lease_name = "evenkeel";
  std::string lease_duration = "15s";
  std::string renew_deadline = "10s";
  std::string retry_period = "2s";

  std::string metrics_address = ":8080";
  std::string probe_address = ":8081";
  std::string log_format = "text";
  std::string log_level = "info";
};

// `evenkeel run`. Returns the exit code if it cannot start; otherwise it ends the process after SIGTERM or SIGINT.
int Run(const RunOptions& options);

}  // namespace evenkeel::cmd
