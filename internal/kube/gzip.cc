#include "internal/kube/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace evenkeel::kube {

absl::StatusOr<std::string> Gunzip(absl::string_view packed, size_t max_bytes) {
  // The last four bytes give the unpacked size, which zlib then holds the data to.
  constexpr size_t kSizeBytes = 4;
  size_t size = 0;
  for (size_t i = 1; i <= kSizeBytes && i <= packed.size(); ++i) {
    size = size << 8 | static_cast<unsigned char>(packed[packed.size() - i]);
  }
  if (size > max_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat("the response unpacks to more than ", max_bytes, " bytes"));
  }
  std::string plain(size, '\0');
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(plain.data()),
                  .avail_out = static_cast<uInt>(size)};
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  const absl::Cleanup end = [&] { inflateEnd(&stream); };
  if (inflateInit2(&stream, kGzipWindow) != Z_OK || inflate(&stream, Z_FINISH) != Z_STREAM_END ||
      stream.avail_in != 0) {
    return absl::DataLossError("the compressed response is damaged");
  }
  return plain;
}

}  // namespace evenkeel::kube
