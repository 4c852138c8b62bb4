#pragma once

#include <ostream>
#include <string>

#include "absl/strings/string_view.h"
#include "internal/model/interned.h"

namespace evenkeel::model {

// An interned string. Creating one takes a lock and a lookup, so hot code keeps constants in static storage.
class Symbol {
 public:
  Symbol() = default;
  explicit Symbol(absl::string_view text) {
    if (!text.empty()) text_ = Interned<std::string>::FromKey(text);
  }

  const std::string& str() const { return *text_; }
  bool empty() const { return text_.empty(); }

  // By text, so that sorted output is the same in every run.
  friend bool operator<(const Symbol& a, const Symbol& b) { return a != b && a.str() < b.str(); }
  friend std::ostream& operator<<(std::ostream& out, const Symbol& symbol) { return out << symbol.str(); }
  EVENKEEL_INTERNABLE(Symbol, text_)

 private:
  Interned<std::string> text_;
};

}  // namespace evenkeel::model
