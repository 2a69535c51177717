#include "collision/broad_phase/broad_phase.hpp"

#include "collision/reference.hpp"

#include <gtest/gtest.h>

#include <map>

namespace mulli {
namespace {

using reference::Random;
using Proxies = std::vector<std::uint32_t>;

/// Returns whether a moving box hits another, by the slab test in double precision.
bool passes_through(const Aabb& box, const vec3& travel, const Aabb& other) {
  double enter = 0;
  double leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = double{other.lower[axis]} - box.upper[axis];
    const double high = double{other.upper[axis]} - box.lower[axis];
    if (travel[axis] == 0) {
      if (low > 0 || high < 0) return false;
    } else {
      enter = std::max(enter, std::min(low / travel[axis], high / travel[axis]));
      leave = std::min(leave, std::max(low / travel[axis], high / travel[axis]));
    }
  }
  return enter <= leave;
}

class BroadPhases : public testing::TestWithParam<BroadPhaseType> {
 protected:
  void put(std::uint32_t proxy, const Aabb& box) {
    if (boxes_.insert_or_assign(proxy, box).second) {
      phase_->insert(proxy, box);
    } else {
      phase_->move(proxy, box);
    }
  }

  void drop(std::uint32_t proxy) {
    if (boxes_.erase(proxy) > 0) phase_->remove(proxy);
  }

  void expect_brute_force(const Aabb& box, const vec3& travel) {
    phase_->commit();
    Proxies overlapping;
    Proxies met;
    for (const auto& [proxy, other] : boxes_) {
      if (passes_through(box, vec3(0), other)) overlapping.push_back(proxy);
      if (passes_through(box, travel, other)) met.push_back(proxy);
    }
    Proxies found;
    phase_->query(box, found);
    std::sort(found.begin(), found.end());
    EXPECT_EQ(found, overlapping);
    found.clear();
    phase_->cast(box, travel, found);
    std::sort(found.begin(), found.end());
    EXPECT_TRUE(std::includes(found.begin(), found.end(), met.begin(), met.end()));
    EXPECT_EQ(std::adjacent_find(found.begin(), found.end()), found.end());
    EXPECT_LE(found.size(), met.size() + 5 + met.size() / 5);
  }

  std::unique_ptr<BroadPhase> phase_ = make_broad_phase(GetParam());
  std::map<std::uint32_t, Aabb> boxes_;
};

TEST_P(BroadPhases, MatchBruteForceUnderRandomChanges) {
  Random random(1);
  for (int round = 0; round < 600 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const float size = round < 300 ? 1 : 0.02F;
    const vec3 middle = round < 300 ? vec3(0) : vec3(900, 3, -700);
    const auto random_box = [&] {
      const vec3 centre = middle + 12 * size * random.in_cube();
      const vec3 half =
          size * glm::exp2(random.in_cube() - 1.0F) * (random.below(30) == 0 ? random.log_between(0.01F, 400) : 1);
      return Aabb{centre - half, centre + half};
    };
    const int removals = round % 200 > 170 ? 9 : 1;
    for (int change = static_cast<int>(random.log_between(1, 3000)); change > 0; --change) {
      const auto proxy = static_cast<std::uint32_t>(random.below(2000));
      const int action = random.below(10);
      if (action < removals) {
        drop(proxy);
      } else if (action == 9 || !boxes_.contains(proxy)) {
        put(proxy, random_box());
      } else {
        const vec3 step = 0.5F * size * random.in_cube();
        put(proxy, {boxes_[proxy].lower + step, boxes_[proxy].upper + step});
      }
    }
    for (int i = 0; i < 3; ++i) expect_brute_force(random_box(), random.in_cube() * size * random.log_between(1, 1000));
  }
}

TEST_P(BroadPhases, TouchingCoincidentAndEmptySetsAreHandled) {
  expect_brute_force({vec3(-1), vec3(1)}, vec3(1));
  // Inserting boxes one at a time along a line would degenerate an unbalanced tree into a list.
  for (std::uint32_t i = 0; i < 3000; ++i) {
    put(i, {vec3(i, 0, 0), vec3(i + 1, 1, 1)});
    phase_->commit();
  }
  for (std::uint32_t i = 3000; i < 3200; ++i) put(i, {vec3(8, 1, 1), vec3(8, 1, 1)});
  for (const int x : {0, 7, 8, 1024, 3000}) expect_brute_force({vec3(x, 1, 1), vec3(x, 1, 1)}, {40, 0, 0});
  expect_brute_force({vec3(-1e9F), vec3(1e9F)}, vec3(0));
  for (std::uint32_t i = 0; i < 3200; ++i) drop(i);
  expect_brute_force({vec3(-1e9F), vec3(1e9F)}, vec3(0));
}

std::string name_of(const testing::TestParamInfo<BroadPhaseType>& test) {
  return std::array{"Bvh", "Octree", "Grid"}[test.index];
}

INSTANTIATE_TEST_SUITE_P(All, BroadPhases,
                         testing::Values(BroadPhaseType::Bvh, BroadPhaseType::Octree, BroadPhaseType::Grid), name_of);

}  // namespace
}  // namespace mulli
