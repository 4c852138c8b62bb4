// apigen write|check DESCRIPTOR_SET ROOT: writes crds/ and docs/reference.md, or fails if they are stale.
#include <google/protobuf/descriptor.pb.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "absl/strings/str_cat.h"
#include "hack/apigen/apigen.h"

namespace evenkeel::apigen {
namespace {

std::string Contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

// Users read every field's comment, and the API server prices CEL rules by every list's bound.
bool IsFullyDeclared(const codec::Descriptor& resource) {
  bool ok = true;
  for (const codec::Descriptor* type : TypesUnder(resource)) {
    for (const codec::Field* field : codec::FieldsOf(*type)) {
      const bool unbounded = field->is_repeated() && codec::RulesOf(*field).max_items() == 0;
      if (!unbounded && !CommentOf(*field).empty()) continue;
      std::cerr << field->full_name() << " needs " << (unbounded ? "max_items" : "a comment") << "\n";
      ok = false;
    }
  }
  return ok;
}

std::map<std::string, std::string> Generate(const std::vector<const codec::Descriptor*>& resources) {
  std::map<std::string, std::string> files = {{"docs/reference.md", ReferencePage(resources)}};
  for (const codec::Descriptor* resource : resources) {
    files[absl::StrCat("crds/", kGroup, "_", ResourceOf(*resource).plural(), ".yaml")] = CrdYaml(*resource);
  }
  return files;
}

int Run(bool write, const std::filesystem::path& descriptors, const std::filesystem::path& root) {
  google::protobuf::FileDescriptorSet set;
  set.ParseFromString(Contents(descriptors));
  google::protobuf::DescriptorPool pool;
  for (const auto& file : set.file()) pool.BuildFile(file);

  std::vector<const codec::Descriptor*> resources;
  for (const char* name : {"evenkeel.api.DeschedulingPolicy", "evenkeel.api.DeschedulingProfile"}) {
    resources.push_back(pool.FindMessageTypeByName(name));
    if (resources.back() == nullptr) std::cerr << descriptors << " lacks " << name << "\n";
    if (resources.back() == nullptr || !IsFullyDeclared(*resources.back())) return 1;
  }

  int result = 0;
  for (const auto& [name, text] : Generate(resources)) {
    if (write) std::ofstream(root / name, std::ios::binary) << text;
    if (Contents(root / name) == text) continue;
    std::cerr << name << (write ? " could not be written\n" : " is stale: build the CMake target `generate`\n");
    result = 1;
  }
  return result;
}

}  // namespace
}  // namespace evenkeel::apigen

int main(int argc, char** argv) {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.size() != 3 || (args[0] != "write" && args[0] != "check")) {
    std::cerr << "usage: apigen write|check DESCRIPTOR_SET ROOT\n";
    return 2;
  }
  return evenkeel::apigen::Run(args[0] == "write", args[1], args[2]);
}
