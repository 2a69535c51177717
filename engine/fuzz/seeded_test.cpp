// A short run of each fuzz target, with no coverage to guide it: chains of mutations from fixed seeds.
#include "fuzz/mutator.hpp"
#include "fuzz/targets.hpp"

#include <gtest/gtest.h>

namespace mulli::fuzz {
namespace {

constexpr unsigned kChain = 25;  // mutations before a fresh start

TEST(Fuzz, WhatTheReaderAcceptsSavesAndLoadsAgain) {
  constexpr unsigned kInputs = 2500;
  const Mutator mutator;
  std::string parent;
  unsigned accepted = 0;
  for (unsigned seed = 0; seed < kInputs; ++seed) {
    if (seed % (4 * kChain) == 0) parent.clear();
    const std::string input = seed % 3 == 2 ? corrupt_bytes(parent, seed) : mutator.mutate(parent, seed);
    bool loads = false;
    ASSERT_NO_THROW(loads = read_target(input)) << input;
    if (loads) parent = input;
    accepted += loads ? 1 : 0;
  }
  EXPECT_GT(accepted, kInputs / 5);
  EXPECT_LT(accepted, kInputs * 4 / 5);
}

TEST(Fuzz, WhatTheReaderAcceptsCanBeSteppedAndSaved) {
  constexpr unsigned kInputs = 400;
  const Mutator mutator;
  std::string input;
  unsigned accepted = 0;
  for (unsigned seed = 0; seed < kInputs; ++seed) {
    input = mutator.mutate_valid(seed % kChain == 0 ? "" : input, seed);
    ASSERT_NO_THROW(accepted += step_target(input) ? 1 : 0) << input;
  }
  EXPECT_GT(accepted, kInputs * 9 / 10);
}

}  // namespace
}  // namespace mulli::fuzz
