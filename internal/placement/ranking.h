#pragma once

// The last steps of a prediction, which go over every node's score: which nodes the scheduler may pick.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace evenkeel::placement {

// How many feasible nodes kube-scheduler finds before it stops looking.
size_t SampleSize(size_t cluster_nodes);

// Adds `more` to each of the scores that is not negative.
void AddWhereFeasible(std::span<const int16_t> more, std::span<int16_t> scores);

// The index of the first negative score from `start` on, or their number.
size_t NextNegative(std::span<const int16_t> scores, size_t start);

// Writes out the position and the total of each node whose own score and class's score are not negative. Returns how
// many.
size_t KeepFeasible(std::span<const int16_t> own_scores, const uint32_t* class_of, const int16_t* class_scores,
                    uint32_t* positions, int16_t* totals);

// The number of its possible samples that we try.
inline constexpr size_t kSamplesTried = 32;

// `scores` are the feasible nodes' in the scheduler's order; returns indexes into it, ascending. If the scheduler
// scores them all, these are all the best. Otherwise it scores a run that starts wherever it last stopped, so we take
// runs that start at evenly spaced places, and one of the best of each.
std::vector<uint32_t> Winners(std::span<const int16_t> scores, size_t sample_size);

}  // namespace evenkeel::placement
