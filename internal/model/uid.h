#pragma once

#include <cstdint>
#include <ostream>
#include <string>

#include "absl/strings/string_view.h"
#include "internal/model/interned.h"

namespace evenkeel::model {

// An object's UID, interned. It may be any text. The API server's are UUIDs, which are kept in 16 bytes and not 36.
class Uid {
 public:
  Uid() = default;
  explicit Uid(absl::string_view text);

  // Exactly the text that it was made from.
  std::string str() const;
  bool empty() const { return bytes_.empty(); }

  // By text, so that sorted output is the same in every run.
  friend bool operator<(const Uid& a, const Uid& b);
  friend std::ostream& operator<<(std::ostream& out, const Uid& uid) { return out << uid.str(); }
  EVENKEEL_INTERNABLE(Uid, bytes_)

 private:
  // Sixteen are a UUID. Other text is as it came, with a byte of padding if it has that length or more.
  List<uint8_t> bytes_;
};

}  // namespace evenkeel::model
