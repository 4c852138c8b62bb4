#pragma once

#include <functional>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "internal/framework/plugin.h"

namespace google::protobuf {
class Message;
}

namespace evenkeel::framework {

// Finds a plugin's factory by the type of its arguments' message.
class Registry {
 public:
  // The factory gets arguments that have their defaults and have passed the schema's checks. Fails on a second factory
  // for one type.
  template <typename Args>
  absl::Status Add(absl::StatusOr<Plugins> (*factory)(const Args&)) {
    return AddFactory(Args::default_instance(), [factory](const google::protobuf::Message& args) {
      return factory(static_cast<const Args&>(args));
    });
  }

  absl::StatusOr<Plugins> Create(const google::protobuf::Message& args) const;

 private:
  using Factory = std::function<absl::StatusOr<Plugins>(const google::protobuf::Message&)>;
  absl::Status AddFactory(const google::protobuf::Message& prototype, Factory factory);

  std::map<std::string, Factory> factories_;
};

}  // namespace evenkeel::framework
