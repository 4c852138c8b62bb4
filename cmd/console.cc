#include "cmd/console.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace evenkeel::cmd {

std::string Printable(absl::string_view text) {
  std::string printable;
  while (!text.empty()) {
    // U+0080 to U+009F are control characters too.
    const bool wide_control = text.size() > 1 && text[0] == '\xC2' && (text[1] & 0xE0) == 0x80;
    const absl::string_view next = text.substr(0, wide_control ? 2 : 1);
    printable += wide_control || absl::ascii_iscntrl(text[0]) ? absl::CHexEscape(next) : std::string(next);
    text.remove_prefix(next.size());
  }
  return printable;
}

void Note(absl::string_view text) { absl::FPrintF(stderr, "note: %s\n", Printable(text)); }

int Fail(absl::string_view text) {
  absl::FPrintF(stderr, "error: %s\n", Printable(text));
  return 1;
}

int Print(absl::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return 0;
  return Fail(absl::StrCat("cannot write to standard output: ", std::strerror(errno)));
}

}  // namespace evenkeel::cmd
