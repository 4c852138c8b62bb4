#include "internal/model/boxed.h"

#include <gtest/gtest.h>

#include <memory>
#include <vector>

namespace evenkeel::model {
namespace {

TEST(Boxed, KeepsItsAddressThroughMovesAndDestroysItsValueOnce) {
  using Box = Boxed<std::shared_ptr<int>>;
  const auto shared = std::make_shared<int>(7);
  std::vector<Box> boxes;
  const std::shared_ptr<int>* first = boxes.emplace_back(shared).get();
  for (int more = 0; more < 9; ++more) boxes.emplace_back(shared);
  EXPECT_EQ(boxes.front().get(), first);
  EXPECT_EQ(shared.use_count(), 11);

  boxes.erase(boxes.begin());
  EXPECT_EQ(shared.use_count(), 10);
  EXPECT_EQ(Box().get(), first) << "its room is reused";
  boxes.clear();
  EXPECT_EQ(shared.use_count(), 1);
}

}  // namespace
}  // namespace evenkeel::model
