#include "internal/kube/input.h"

#include <cerrno>
#include <filesystem>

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
  Input input("");
  input.file_.reset(file, std::fclose);
  input.max_bytes_ = max_bytes;
  input.block_.resize(kBlockBytes);
  std::error_code no_size;  // A pipe has none, and is counted as it is read.
  if (std::filesystem::file_size(path, no_size) > max_bytes && !no_size) return TooLarge(path, max_bytes);
  return input;
}

absl::string_view Input::Next() {
  if (!status_.ok()) return "";
  absl::string_view block = unread_.substr(0, kBlockBytes);
  unread_.remove_prefix(block.size());
  if (file_) {
    block = {block_.data(), std::fread(block_.data(), 1, block_.size(), file_.get())};
    if (std::ferror(file_.get()) != 0) status_ = absl::ErrnoToStatus(errno, "cannot read");
  }
  consumed_ += block.size();
  if (consumed_ > max_bytes_) {
    status_ = TooLarge("the file", max_bytes_);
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
