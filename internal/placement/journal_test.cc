#include "internal/placement/journal.h"

#include <gmock/gmock.h>

#include <set>

namespace evenkeel::placement {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::set<model::NodeIndex> ChangedSince(const Journal& journal, Journal::Version seen) {
  std::set<model::NodeIndex> nodes;
  journal.ForEachChangedSince(seen, [&](model::NodeIndex node) { nodes.insert(node); });
  return nodes;
}

TEST(Journal, LeavesOutATrialThatWasNotSeen) {
  Journal journal(4);
  journal.Push(0);
  const Journal::Version seen = journal.version();
  journal.Push(1);
  journal.Pop();
  EXPECT_THAT(ChangedSince(journal, seen), IsEmpty());
  EXPECT_EQ(journal.DistanceFrom(seen), 0);
}

TEST(Journal, TakesInATrialThatWasSeen) {
  Journal journal(4);
  journal.Push(0);
  journal.Push(1);
  const Journal::Version seen = journal.version();
  journal.Pop();
  journal.Push(2);
  EXPECT_THAT(ChangedSince(journal, seen), ElementsAre(1, 2));
  EXPECT_EQ(journal.DistanceFrom(seen), 2);
  EXPECT_THAT(ChangedSince(journal, 0), ElementsAre(0, 2));
}

TEST(Journal, CatchesUpOnMoreChangesThanNodes) {
  Journal journal(4);
  journal.Push(3);
  const Journal::Version seen = journal.version();
  for (model::NodeIndex change = 0; change < 10; ++change) journal.Push(change % 2);
  journal.Push(3);
  journal.Pop();
  EXPECT_THAT(ChangedSince(journal, seen), ElementsAre(0, 1));
}

}  // namespace
}  // namespace evenkeel::placement
