#include "internal/model/uid.h"

#include <gtest/gtest.h>

#include <vector>

namespace evenkeel::model {
namespace {

TEST(Uid, KeepsTheTextItsEqualityAndItsOrder) {
  const std::vector<std::string> texts = {
      "",
      "web",
      "0123abcd-4567-89ef-fedc-ba9876543210",
      "0123abcd-4567-89ef-fedc-ba9876543211",
      "0123ABCD-4567-89EF-FEDC-BA9876543210",
      "0123abcd_4567-89ef-fedc-ba9876543210",
      "0123abcg-4567-89ef-fedc-ba9876543210",
      "0123abc\xff-4567-89ef-fedc-ba9876543210",
      "0123abcd-4567-89ef-fedc-ba9876543210-0",
      "0123abcd456789effedcba9876543210",
      "00000000-0000-0000-0000-000000000000",
      "ffffffff-ffff-ffff-ffff-ffffffffffff",
      "61616161-6161-6161-6161-616161616161",  // Its bytes spell sixteen times "a".
      std::string(15, 'a'),
      std::string(16, 'a'),
      std::string(17, 'a'),
      std::string(15, 'a') + '\0',
      std::string(16, 'a') + '\0',
  };
  for (const std::string& a : texts) {
    EXPECT_EQ(Uid(a).str(), a);
    EXPECT_EQ(Uid(a).empty(), a.empty());
    for (const std::string& b : texts) {
      EXPECT_EQ(Uid(a) == Uid(b), a == b) << a << " and " << b;
      EXPECT_EQ(Uid(a) < Uid(b), a < b) << a << " and " << b;
    }
  }
}

}  // namespace
}  // namespace evenkeel::model
