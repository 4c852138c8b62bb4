#include "cmd/console.h"

#include <gtest/gtest.h>

namespace evenkeel::cmd {
namespace {

TEST(Printable, EscapesControlCharactersAndNothingElse) {
  EXPECT_EQ(Printable("a\x1b[2J\n\x7f\u009b"), R"(a\x1b[2J\n\x7f\xc2\x9b)");
  EXPECT_EQ(Printable("\"é\" £ ☃"), "\"é\" £ ☃");
}

}  // namespace
}  // namespace evenkeel::cmd
