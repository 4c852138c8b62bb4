#include "internal/kube/input.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "absl/strings/strip.h"
#include "internal/kube/limits.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {
namespace {

constexpr size_t kBlockBytes = size_t{64} << 10;

absl::Status TooLarge(absl::string_view what, size_t limit) {
  return absl::InvalidArgumentError(absl::StrCat(what, " is larger than the limit of ", limit / kMiB, " MiB"));
}

}  // namespace

absl::StatusOr<Input> Input::Open(const std::string& path, size_t max_bytes) {
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) return absl::ErrnoToStatus(errno, path);
  const std::shared_ptr<std::FILE> owner(file, std::fclose);
  std::error_code no_size;  // A pipe has none, and is counted as it is read.
  if (std::filesystem::file_size(path, no_size) > max_bytes && !no_size) return TooLarge(path, max_bytes);
  const auto read = [owner]() -> absl::StatusOr<std::string> {
    std::string block(kBlockBytes, '\0');
    block.resize(std::fread(block.data(), 1, block.size(), owner.get()));
    if (std::ferror(owner.get()) != 0) return absl::ErrnoToStatus(errno, "cannot read");
    return block;
  };
  return Input(read, max_bytes);
}

absl::string_view Input::Next() {
  if (!status_.ok()) return "";
  if (unread_.empty() && read_) {
    absl::StatusOr<std::string> bytes = read_();
    status_ = bytes.status();
    block_ = std::move(bytes).value_or("");
    unread_ = block_;
  }
  const absl::string_view block = unread_.substr(0, kBlockBytes);
  unread_.remove_prefix(block.size());
  consumed_ += block.size();
  if (consumed_ > max_bytes_) {
    status_ = TooLarge("the input", max_bytes_);
  } else if (consumed_ - object_start_ > kMaxObjectBytes) {
    status_ = TooLarge("an object", kMaxObjectBytes);
  }
  return status_.ok() ? block : "";
}

absl::StatusOr<std::string> ReadSmallFile(const std::string& path) {
  KUBE_ASSIGN_OR_RETURN(Input input, Input::Open(path, kMaxCredentialBytes));
  std::string text;
  for (absl::string_view block = input.Next(); !block.empty(); block = input.Next()) absl::StrAppend(&text, block);
  KUBE_RETURN_IF_ERROR(Annotate(input.status(), path));
  return std::string(StripByteOrderMark(text));
}

absl::string_view StripByteOrderMark(absl::string_view text) { return absl::StripPrefix(text, "\xEF\xBB\xBF"); }

}  // namespace evenkeel::kube
