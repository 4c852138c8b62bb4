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
  explicit Symbol(absl::string_view text) : text_(List<char>::Of(text)) {}

  // Valid for as long as some symbol has this text.
  absl::string_view view() const { return empty() ? "" : absl::string_view(text_.data(), text_.size()); }
  // A copy.
  std::string str() const { return std::string(view()); }
  bool empty() const { return text_.empty(); }

  bool operator==(absl::string_view text) const { return view() == text; }
  // By text, so that sorted output is the same in every run.
  friend bool operator<(const Symbol& a, const Symbol& b) { return a != b && a.view() < b.view(); }
  friend std::ostream& operator<<(std::ostream& out, const Symbol& symbol) { return out << symbol.view(); }
  EVENKEEL_INTERNABLE(Symbol, text_)

 private:
  List<char> text_;
};

}  // namespace evenkeel::model
