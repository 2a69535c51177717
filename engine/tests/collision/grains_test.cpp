// Tests the pair search for particles against a brute-force search in double precision.
#include "matter/grain_kernels.hpp"
#include "support/worlds.hpp"

#include <cstdlib>
#include <set>

namespace mulli::test {
namespace {

using Indices = std::pair<std::uint32_t, std::uint32_t>;

template <class Body>
void for_seeds_at_each_width(unsigned count, const Body& body) {
  for (const char* level : {"scalar", "sse4", "avx2", "avx512"}) {
    SCOPED_TRACE(level);
    setenv("MULLI_SIMD", level, 1);
    for_seeds(count, body);
  }
  unsetenv("MULLI_SIMD");
}

TEST(CellGrid, FindsEachOverlapOnce) {
  for_seeds_at_each_width(12, [](TestRng& rng) {
    std::vector<GridBall> balls(rng.integer(1, 400));
    const float width = rng.log_between(0.2F, 5);
    for (GridBall& ball : balls) {
      const vec3 far = rng.integer(0, 30) == 0 ? rng.within(-900, 900) : vec3(0);  // so that the cells wrap
      ball = {far + rng.within(0, width), rng.integer(0, 1) == 0 ? 0.05F : rng.log_between(0.01F, 0.5F)};
    }
    CellGrid grid;
    grid.build(balls);
    std::multiset<Indices> found, expected;
    grid.each_overlap(grid.own(0, count_of(balls)),
                      [&](std::uint32_t a, std::uint32_t b) { found.emplace(std::min(a, b), std::max(a, b)); });
    const std::vector<GridBall>& sorted = grid.sorted();
    for (std::uint32_t b = 0; b < sorted.size(); ++b) {
      for (std::uint32_t a = 0; a < b; ++a) {
        if (length_squared(sorted[a].centre - sorted[b].centre) < square(sorted[a].radius + sorted[b].radius))
          expected.emplace(a, b);
      }
    }
    EXPECT_EQ(found, expected);
  });
}

/// Random grains whose paths cross, with the list of all their pairs.
struct RandomGrains {
  explicit RandomGrains(TestRng& rng) : grains(rng.integer(2, 40)) {
    for (std::uint32_t b = 0; b < grains.size(); ++b) {
      grains[b] = {.start = rng.within(0, 0.6F),
                   .radius = rng.between(0.05F, 0.15F),
                   .travel = rng.within(-0.2F, 0.2F),
                   .margin = rng.between(0, 0.02F),
                   .friction = rng.between(0, 1),
                   .slot = 3 * b,
                   .liquid = b % 4 < 2 ? kNone : b % 4};
      for (std::uint32_t a = 0; a < b; ++a) {
        balls.push_back(a);
        probes.push_back(b);
      }
    }
    const std::uint32_t count = count_of(balls);
    balls.resize(count + kMaxLanes);
    probes.resize(count + kMaxLanes);
    pairs = {probes.data(), balls.data(), count};
  }

  [[nodiscard]] std::vector<GrainContact> meet(const GrainContacts& earlier) const {
    std::vector<GrainContact> contacts(pairs.count);
    kernels.make_contacts(grains.data(), pairs, earlier, false, contacts.data());
    return contacts;
  }

  GrainKernels kernels = choose_grain_kernels(allowed_simd_targets());
  std::vector<Grain> grains;
  std::vector<std::uint32_t> probes, balls;
  GridPairs pairs;
};

/// Returns the offset from a to b when they first touch, or else when they are nearest, by taking small steps, m.
dvec3 offset_at_meeting(const Grain& a, const Grain& b) {
  constexpr int kSteps = 2000;
  dvec3 nearest(b.start - a.start);
  for (int step = 1; step <= kSteps && glm::length(nearest) > a.radius + b.radius; ++step) {
    const dvec3 next = dvec3(b.start - a.start) + dvec3(b.travel - a.travel) * (1.0 * step / kSteps);
    if (glm::length(next) > glm::length(nearest)) break;
    nearest = next;
  }
  return nearest;
}

TEST(GrainKernels, KeepThePairsThatComeNearWithTheNormalOfTheirMeeting) {
  for_seeds_at_each_width(5, [](TestRng& rng) {
    RandomGrains cloud(rng);
    cloud.kernels.keep_near(cloud.grains.data(), cloud.pairs);
    const std::vector<GrainContact> contacts = cloud.meet({});
    std::size_t next = 0;
    for (const Grain& b : cloud.grains) {
      for (const Grain& a : std::span<const Grain>(cloud.grains.data(), &b)) {
        const dvec3 offset = offset_at_meeting(a, b);
        const bool near = glm::length(offset) < a.radius + b.radius + std::min(a.margin, b.margin);
        if (!near || (a.liquid != kNone && a.liquid == b.liquid)) continue;
        ASSERT_LT(next, contacts.size());
        const GrainContact& contact = contacts[next++];
        ASSERT_EQ(Indices(contact.a, contact.b), Indices(a.slot, b.slot));
        EXPECT_LT(glm::distance(dvec3(contact.normal), glm::normalize(offset)), 0.003);
        EXPECT_NEAR(contact.separation, glm::dot(b.start - a.start, contact.normal) - a.radius - b.radius, 1e-6);
        EXPECT_FLOAT_EQ(contact.friction, std::sqrt(a.friction * b.friction));
        EXPECT_EQ(contact.force, 0);
      }
    }
    EXPECT_EQ(next, contacts.size());
  });
}

TEST(GrainKernels, APairKeepsItsLoadsEitherWayRoundUnlessItHasTurned) {
  for_seeds_at_each_width(5, [](TestRng& rng) {
    RandomGrains cloud(rng);
    GrainContacts earlier;
    earlier.records = cloud.meet({});
    earlier.keys.resize(earlier.records.size() + GrainContacts::kKeysAtOnce, GrainContacts::kNoKey);
    for (std::uint32_t at = cloud.pairs.count; at-- > 0;) {
      GrainContact& record = earlier.records[at];
      record.force = rng.between(1, 2);
      record.friction_force = rng.within(-1, 1);
      if (at % 5 == 4) record.normal = -record.normal;
      earlier.keys[at] = GrainContacts::key_of(record.a, record.b);
      cloud.grains[cloud.probes[at]].earlier = at;
    }
    for (const float sign : {1.0F, -1.0F}) {
      const std::vector<GrainContact> contacts = cloud.meet(earlier);
      for (std::size_t at = 0; at < contacts.size(); ++at) {
        const float kept = at % 5 == 4 ? 0 : 1;
        ASSERT_EQ(contacts[at].force, kept * earlier.records[at].force);
        ASSERT_EQ(contacts[at].friction_force, kept * sign * earlier.records[at].friction_force);
      }
      std::swap(cloud.pairs.probes, cloud.pairs.balls);
    }
  });
}

}  // namespace
}  // namespace mulli::test
