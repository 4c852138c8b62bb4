#include "internal/model/interned.h"

#include <gmock/gmock.h>

#include <thread>

#include "absl/strings/str_cat.h"
#include "internal/model/symbol.h"
#include "internal/testing/dice.h"

namespace evenkeel::model {
namespace {

TEST(Interned, IsSharedBetweenThreads) {
  const Symbol kept("kept");
  const auto churn = [&] {
    for (int i = 0; i < 20'000; ++i) {
      ASSERT_EQ(Symbol(absl::StrCat(i % 7)).str(), absl::StrCat(i % 7));
      ASSERT_EQ(Symbol("kept"), kept);
    }
  };
  const std::jthread other(churn);
  churn();
}

TEST(Interned, AListKeepsItsItemsAliveAndFreesThemWithItself) {
  List<Symbol> list({Symbol("an item that nothing else holds"), Symbol()});
  const void* const item_memory = list[0].view().data();
  EXPECT_NE(Symbol("another text of the same length").view().data(), item_memory);
  EXPECT_THAT(list, ::testing::ElementsAre("an item that nothing else holds", ""));
  list = {};
  EXPECT_EQ(Symbol("one more text of the same size!").view().data(), item_memory);
}

TEST(Interned, TextsOfAnyLengthSurviveChurn) {
  testing::Dice dice(1);
  std::vector<std::pair<std::string, Symbol>> held(500);
  for (int step = 0; step < 20'000; ++step) {
    // Now and then, one that is longer than a chunk of the arena.
    const int length = step % 2000 == 0 ? dice.Between(1 << 21, 1 << 22) : dice.Between(0, 1 << dice.Between(1, 13));
    auto& [text, symbol] = held[dice.Below(held.size())];
    ASSERT_TRUE(symbol == text) << "at step " << step;
    text.assign(length, static_cast<char>(step));
    symbol = Symbol(text);
  }
  for (const auto& [text, symbol] : held) EXPECT_TRUE(symbol == Symbol(text) && symbol == text);
}

}  // namespace
}  // namespace evenkeel::model
