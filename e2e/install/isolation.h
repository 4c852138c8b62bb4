#pragma once

#include <filesystem>

#include "e2e/harness/process.h"

// The parts of a container that these tests need. An installed operator listens on every interface, as OLM does.
namespace evenkeel::e2e {

// Moves this program, and all that it starts, into a network of its own that has only loopback. False if the system
// forbids that. The first call must come before any thread has started.
bool EnterPrivateNetwork();

// The command that runs `argv` with `root` as its root folder, as the image's user, and with only these NAME=VALUE
// variables.
Args Confined(const std::filesystem::path& root, const Args& environment, const Args& argv);

}  // namespace evenkeel::e2e
