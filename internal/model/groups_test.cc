#include "internal/model/groups.h"

#include <gmock/gmock.h>

namespace evenkeel::model {
namespace {

TEST(Groups, GrowFromOneItemAndShrinkToNone) {
  using ::testing::UnorderedElementsAre;
  const Symbol key("key");
  const Symbol other("other");
  Groups<int> groups;
  groups.Add(other, 9);
  groups.Add(key, 1);
  groups.Remove(key, 9);
  EXPECT_THAT(groups.Of(key), UnorderedElementsAre(1));
  groups.Add(key, 2);
  groups.Add(key, 3);
  groups.Remove(key, 1);
  EXPECT_THAT(groups.Of(key), UnorderedElementsAre(2, 3));
  groups.Remove(key, 3);
  groups.Remove(key, 2);
  EXPECT_THAT(groups.Of(key), UnorderedElementsAre());
  EXPECT_THAT(groups.Of(other), UnorderedElementsAre(9));
  groups.Remove(other, 9);
  EXPECT_THAT(groups.Of(other), UnorderedElementsAre());
}

}  // namespace
}  // namespace evenkeel::model
