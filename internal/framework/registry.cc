#include "internal/framework/registry.h"

#include <google/protobuf/message.h>

#include "absl/strings/str_cat.h"

namespace evenkeel::framework {

absl::Status Registry::AddFactory(const google::protobuf::Message& prototype, Factory factory) {
  const auto [entry, added] = factories_.try_emplace(prototype.GetTypeName());
  if (added) {
    entry->second = std::move(factory);
    return absl::OkStatus();
  }
  return absl::AlreadyExistsError(absl::StrCat("two plugins take ", prototype.GetTypeName()));
}

absl::StatusOr<Plugins> Registry::Create(const google::protobuf::Message& args) const {
  const auto found = factories_.find(args.GetTypeName());
  if (found == factories_.end()) return absl::NotFoundError("this build of Evenkeel has no such plugin");
  return found->second(args);
}

}  // namespace evenkeel::framework
