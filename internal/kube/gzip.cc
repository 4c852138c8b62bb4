#include "internal/kube/gzip.h"

#include <libdeflate.h>

#include <memory>
#include <new>

#include "absl/strings/str_cat.h"

namespace evenkeel::kube {

absl::StatusOr<std::string> Gunzip(absl::string_view packed, size_t max_bytes) {
  // The last four bytes give the unpacked size, which libdeflate then holds the data to.
  constexpr size_t kSizeBytes = 4;
  size_t size = 0;
  for (size_t i = 1; i <= kSizeBytes && i <= packed.size(); ++i) {
    size = size << 8 | static_cast<unsigned char>(packed[packed.size() - i]);
  }
  if (size > max_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat("the response unpacks to more than ", max_bytes, " bytes"));
  }
  std::string plain(size, '\0');
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (decompressor == nullptr) throw std::bad_alloc();
  size_t read = 0;
  if (libdeflate_gzip_decompress_ex(decompressor.get(), packed.data(), packed.size(), plain.data(), size, &read,
                                    /*actual_out_nbytes_ret=*/nullptr) != LIBDEFLATE_SUCCESS ||
      read != packed.size()) {
    return absl::DataLossError("the compressed response is damaged");
  }
  return plain;
}

}  // namespace evenkeel::kube
