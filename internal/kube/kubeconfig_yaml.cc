#include "internal/kube/kubeconfig_yaml.h"

#include <rapidjson/document.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "internal/codec/yaml.h"
#include "internal/kube/documents.h"
#include "internal/kube/json_message.h"
#include "internal/kube/limits.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {
namespace {

// Copies yaml-cpp's graph, in which an alias is a second edge to its anchor, into a tree of bounded size.
class TreeCopier {
 public:
  // Scalars stay text, so that a token or a name made of digits keeps its spelling. Only in an extension, which goes on
  // to a credential plugin as JSON, are they `typed`.
  absl::Status Copy(const YAML::Node& node, rapidjson::Value& out, size_t depth = 1, bool typed = false) {
    KUBE_RETURN_IF_ERROR(Spend(node, depth));
    if (node.IsScalar()) {
      CopyScalar(node.Scalar(), typed && node.Tag() == "?", out);
    } else if (node.IsSequence()) {
      out.SetArray();
      for (const YAML::Node& child : node) {
        rapidjson::Value element;
        KUBE_RETURN_IF_ERROR(Copy(child, element, depth + 1, typed));
        out.PushBack(element, allocator_);
      }
    } else if (node.IsMap()) {
      absl::flat_hash_set<std::string> keys;
      return CopyMembers(node, out.SetObject(), keys, depth, typed);
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Spend(const YAML::Node& node, size_t depth) {
    if (depth > kMaxDepth) return TooDeep();
    bytes_ += node.Scalar().size();
    if (++values_ <= kMaxKubeconfigValues && bytes_ <= kMaxCredentialBytes) return absl::OkStatus();
    return absl::InvalidArgumentError(absl::StrCat("with its aliases expanded, it is over the limit of ",
                                                   kMaxKubeconfigValues, " values or ", kMaxCredentialBytes / kMiB,
                                                   " MiB"));
  }

  void CopyScalar(const std::string& text, bool typed, rapidjson::Value& out) {
    int64_t number = 0;
    double real = 0;
    if (typed && (text == "true" || text == "false")) {
      out.SetBool(text == "true");
    } else if (typed && absl::SimpleAtoi(text, &number)) {
      out.SetInt64(number);
    } else if (typed && absl::SimpleAtod(text, &real) && std::isfinite(real)) {
      out.SetDouble(real);
    } else {
      out.SetString(text.data(), text.size(), allocator_);
    }
  }

  // A map's own members win over those that it merges in with "<<". `node` may be a list of maps to merge.
  absl::Status CopyMembers(const YAML::Node& node, rapidjson::Value& out, absl::flat_hash_set<std::string>& keys,
                           size_t depth, bool typed) {
    KUBE_RETURN_IF_ERROR(Spend(node, depth));
    std::vector<YAML::Node> merged;
    absl::flat_hash_set<std::string> own;
    for (const auto& entry : node) {
      if (node.IsSequence()) {
        merged.push_back(entry);
        continue;
      }
      const std::string& key = entry.first.Scalar();
      KUBE_RETURN_IF_ERROR(Spend(entry.first, depth));
      if (!own.insert(key).second) {
        return absl::InvalidArgumentError(
            absl::StrCat("line ", entry.first.Mark().line + 1, ": this key appears twice"));
      }
      if (key == "<<") {
        merged.push_back(entry.second);
      } else if (keys.insert(key).second) {
        rapidjson::Value value;
        KUBE_RETURN_IF_ERROR(Copy(entry.second, value, depth + 1, typed || key == "extension"));
        out.AddMember(rapidjson::Value(key.data(), key.size(), allocator_), value, allocator_);
      }
    }
    for (const YAML::Node& lender : merged) KUBE_RETURN_IF_ERROR(CopyMembers(lender, out, keys, depth + 1, typed));
    return absl::OkStatus();
  }

  rapidjson::Document::AllocatorType allocator_;
  size_t values_ = 0;
  size_t bytes_ = 0;
};

}  // namespace

absl::Status ParseKubeconfig(const std::string& text, wire::Kubeconfig& kubeconfig) {
  TreeCopier copier;
  rapidjson::Value tree;
  try {
    KUBE_RETURN_IF_ERROR(copier.Copy(YAML::Load(text), tree));
  } catch (const YAML::DeepRecursion&) {
    return TooDeep();
  } catch (const YAML::Exception& error) {
    // What follows a colon is quoted from the file.
    return absl::InvalidArgumentError(absl::StrCat("line ", error.mark.line + 1,
                                                   ": not valid YAML: ", error.msg.substr(0, error.msg.find(':')),
                                                   codec::HintOnSyntax(text, error.mark.line)));
  }
  return tree.IsNull() ? absl::OkStatus() : FillMessage(tree, kubeconfig);
}

}  // namespace evenkeel::kube
