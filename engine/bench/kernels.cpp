// Each hot kernel by itself, on one thread and in cache. MULLI_SIMD picks the instruction set.
#include "matter/liquid_neighbours.hpp"
#include "soft/cloth/cloth_kernels.hpp"
#include "solver/iterative/colouring.hpp"

#include <benchmark/benchmark.h>

#include <random>

namespace mulli {
namespace {

constexpr std::uint32_t kBodies = 1024;

template <class Work>
void time_each(benchmark::State& state, std::size_t items, const Work& work) {
  for ([[maybe_unused]] const auto& iteration : state) work();
  state.counters["each"] = {static_cast<double>(items),
                            benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

/// Bodies of unequal moments that spin.
struct Bodies {
  std::vector<SolverBody> states{kBodies, {vec3(0), 1, vec3(1, 2, 3)}};
  std::vector<SolverRotation> rotations{kBodies, {kNoRotation, vec3(3, 2, 1), 1, vec3(3, 2, 1)}};
  std::vector<Swing> swings{kBodies};
  Softness soft = Softness::of(200, 10, 1.0F / 240);
  SolverContext context{states.data(), rotations.data(), swings.data(), 1.0F / 240, 0, 1, soft, soft};
};

/// One sub-step of a lattice in which each body is tied to two others.
template <class Record>
void rows(benchmark::State& state, RowKind kind, const Record& record) {
  const Kernels kernels = choose_kernels(allowed_simd_targets());
  Bodies bodies;
  std::vector<Record> records(2 * (kBodies - 33), record);
  std::vector<RowEntry> entries(records.size());
  for (std::uint32_t i = 0; i < records.size(); ++i)
    entries[i] = RowEntry(kind, {&records[i], 1 + i / 2, 1 + i / 2 + (i % 2 == 0 ? 1 : 32)});
  Colouring colouring;
  colouring.add(entries);
  colouring.pack(1, kBodies - 1, kernels);
  colouring.run(Pass::Prepare, bodies.context);
  time_each(state, records.size(), [&] {
    for (const Pass pass : {Pass::WarmStart, Pass::Solve, Pass::Relax}) colouring.run(pass, bodies.context);
  });
}

const ContactConstraint kSquare{.friction = 0.5F,
                                .count = 4,
                                .arm_a = {0, 1, 0},
                                .arm_b = {0, -1, 0},
                                .size = 1,
                                .u = {-1, 1, 1, -1},
                                .v = {-1, -1, 1, 1},
                                .separation = {}};
const JointRecord kJoint{.arm_a = {1, 0, 0}, .arm_b = {-1, 0, 0}, .offset = {2, 0, 0}, .free = {{{-1, 1}}}};

BENCHMARK_CAPTURE(rows, manifold, RowKind::Manifold, kSquare);
BENCHMARK_CAPTURE(rows, point, RowKind::Point, kSquare);
BENCHMARK_CAPTURE(rows, grain, RowKind::Grain, GrainContact{.normal = {0, 1, 0}, .friction = 0.5F, .size = 1});
BENCHMARK_CAPTURE(rows, rod, kKindOf<RodLink>, kJoint);
BENCHMARK_CAPTURE(rows, ball, kKindOf<BallJoint>, kJoint);
BENCHMARK_CAPTURE(rows, hinge, kKindOf<HingeJoint>, kJoint);

void drift(benchmark::State& state) {
  const Kernels kernels = choose_kernels(allowed_simd_targets());
  Bodies bodies;
  time_each(state, kBodies, [&] { kernels.drift(bodies.context, 0, kBodies); });
}
BENCHMARK(drift);

/// 4,096 balls on a loose lattice of pitch 1.
std::vector<GridBall> lattice(float radius) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> play(-0.2F, 0.2F);
  std::vector<GridBall> balls(4096);
  for (std::uint32_t i = 0; i < balls.size(); ++i)
    balls[i] = {vec3(glm::uvec3(i % 16, i / 16 % 16, i / 256)) + vec3{play(random), play(random), play(random)}, radius,
                i};
  return balls;
}

void grid_search(benchmark::State& state) {
  CellGrid grid;
  grid.build(lattice(0.6F));
  time_each(state, grid.sorted().size(), [&] {
    grid.search(grid.own(0, count_of(grid.sorted())), [](const GridPairs& pairs) { benchmark::DoNotOptimize(&pairs); });
  });
}
BENCHMARK(grid_search);

/// The density kernel and then the pressure kernel.
void liquid_sums(benchmark::State& state) {
  const LiquidKernels kernels = choose_liquid_kernels(allowed_simd_targets());
  const std::vector<GridBall> drops = lattice(1.15F);
  std::vector<DropValue> positions(drops.size() + 1, {vec3(1e9F)});
  for (const GridBall& drop : drops) positions[drop.item] = {drop.centre / 2.2F, 1};
  ThreadPool pool;
  DropNeighbours neighbours;
  neighbours.find(drops, count_of(drops), pool);
  std::array<DropValue, kMaxLanes> sums;
  time_each(state, drops.size(), [&] {
    for (std::uint32_t first = 0; first < drops.size(); first += kMaxLanes) {
      kernels.density(neighbours.block(first), positions.data(), sums.data());
      kernels.pressure(neighbours.block(first), positions.data(), sums.data());
    }
  });
}
BENCHMARK(liquid_sums);

/// One sub-step of the hinges, diagonals and threads.
void cloth_fabric(benchmark::State& state) {
  const ClothKernels kernels = choose_cloth_kernels(allowed_simd_targets());
  Cloth cloth(ClothDef{.resolution = {64, 16}});
  const SpringCoefficients spring{0.02F, 0.02F, 1e-6F};
  SolverCloth sheet{.cloth = &cloth, .h = 1e-3F, .shear = spring, .bend = {spring, spring}};
  sheet.next = sheet.scratch = sheet.normal = cloth.velocity;
  const Band all{cloth.vertex_of({0, 0}), cloth.vertex_of({0, cloth.rows()})};
  time_each(state, cloth.count(), [&] {
    kernels.predict(sheet, all);
    kernels.bend_along_v(sheet, all);
    kernels.solve_stretch_and_shear(sheet, all, 0);
    kernels.solve_stretch_and_shear(sheet, {all.begin - cloth.stride, all.end}, 1);
  });
}
BENCHMARK(cloth_fabric);

}  // namespace
}  // namespace mulli
