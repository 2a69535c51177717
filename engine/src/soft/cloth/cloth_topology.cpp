// Builds a cloth's constraints: stretch (threads), bending (hinges) and long-range attachments (tethers).
#include "dynamics/records.hpp"
#include "soft/cloth/cloth.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr std::size_t kMaxTethers = 4;

/// Tethers are 0.3% longer than the rest distance. Otherwise a sheet pinned taut would be as rigid as a steel plate.
constexpr float kTetherSlack = 1.003F;

void build_threads(const Cloth& cloth, ClothTopology& built) {
  const AlignedFloats none(cloth.inverse_mass.size(), 0);
  built.cells = none;
  cloth.each_point([&](std::uint32_t vertex) {
    built.cells[vertex] = glm::all(glm::lessThan(cloth.point_at(vertex), cloth.def.resolution - 1)) ? 1 : 0;
  });
  for (const glm::ivec2& cell : cloth.def.torn) built.cells[cloth.vertex_of(cell)] = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const std::uint32_t along = axis == 0 ? 1 : cloth.stride;
    const std::uint32_t across = axis == 0 ? cloth.stride : 1;
    // A thread exists as long as a cell on either side of it does.
    const auto thread = [&](std::uint32_t vertex) {
      return std::max(built.cells[vertex], built.cells[vertex - across]);
    };
    built.threads[axis] = built.hinges[axis] = none;
    cloth.each_point([&](std::uint32_t vertex) {
      built.threads[axis][vertex] = thread(vertex);
      built.hinges[axis][vertex] = thread(vertex - along) * thread(vertex);
    });
  }
}

void build_surface(const Cloth& cloth, ClothTopology& built) {
  const std::uint32_t down = cloth.stride;
  const auto wing = [&](std::uint32_t cell, std::uint32_t vertex) { return built.cells[cell] != 0 ? vertex : kNone; };
  cloth.each_point([&](std::uint32_t at) {
    if (built.cells[at] != 0) built.quads.push_back(cloth.quad_of(at));
    if (!cloth.def.self_collision) return;
    const auto add_edge = [&](std::uint32_t end, std::uint32_t one, std::uint32_t other) {
      if (one != kNone || other != kNone) built.edges.push_back({at, end, std::min(one, other), std::max(one, other)});
    };
    add_edge(at + 1, wing(at, at + down + 1), wing(at - down, at - down));
    add_edge(at + down, wing(at, at + down + 1), wing(at - 1, at - 1));
    add_edge(at + down + 1, wing(at, at + down), wing(at, at + 1));
  });
}

/// The indices of the anchors that can be among the `count` nearest to some point from `first` to `last`. No point of
/// the block is farther than `across` from `first`, so by the triangle inequality twice that is enough.
std::vector<std::int32_t> anchors_near(const Cloth& cloth, const std::vector<glm::ivec2>& anchors, std::size_t count,
                                       const glm::ivec2& first, const glm::ivec2& last) {
  std::vector<float> distances;
  distances.reserve(anchors.size());
  for (const glm::ivec2& point : anchors) distances.push_back(cloth.rest_length(point - first));
  std::vector<float> sorted = distances;
  std::nth_element(sorted.begin(), sorted.begin() + static_cast<std::ptrdiff_t>(count) - 1, sorted.end());
  const float across = cloth.rest_length({last.x - first.x + 1, 0}) + cloth.rest_length({0, last.y - first.y + 1});
  std::vector<std::int32_t> near;
  for (std::int32_t index = 0; index < std::ssize(anchors); ++index) {
    if (distances[index] <= sorted[count - 1] + 2 * across) near.push_back(index);
  }
  return near;
}

void tether_block(const Cloth& cloth, const std::vector<glm::ivec2>& anchors, const glm::ivec2& first,
                  const glm::ivec2& last, std::vector<Tethers>& layers) {
  const std::vector<std::int32_t> near = anchors_near(cloth, anchors, layers.size(), first, last);
  std::vector<std::pair<float, std::int32_t>> nearest(near.size());
  for (glm::ivec2 point = first; point.y <= last.y; ++point.y) {
    for (point.x = first.x; point.x <= last.x; ++point.x) {
      for (std::size_t at = 0; at < near.size(); ++at)
        nearest[at] = {cloth.rest_length(anchors[near[at]] - point), near[at]};
      std::partial_sort(nearest.begin(), nearest.begin() + std::ssize(layers), nearest.end());
      const std::uint32_t vertex = cloth.vertex_of(point);
      for (std::size_t layer = 0; layer < layers.size() && nearest[0].first > 0; ++layer) {
        const auto [distance, index] = nearest[layers.size() - 1 - layer];
        layers[layer].anchor[vertex] = static_cast<std::int32_t>(cloth.vertex_of(anchors[index]));
        layers[layer].length[vertex] = distance * kTetherSlack;
        layers[layer].clip[vertex] = std::max(index - static_cast<std::int32_t>(cloth.def.pins.size()), -1);
      }
    }
  }
}

void build_tethers(const Cloth& cloth, ClothTopology& built) {
  constexpr int kBlock = 8;
  std::vector<glm::ivec2> anchors = cloth.def.pins;
  for (const ClothClip& clip : cloth.def.clips) anchors.push_back(clip.point);
  const std::size_t size = cloth.inverse_mass.size();
  built.tethers.assign(
      std::min(anchors.size(), kMaxTethers),
      {std::vector<std::int32_t>(size, 0), std::vector<float>(size, kHuge), std::vector<std::int32_t>(size, -1)});
  if (anchors.empty()) return;
  for (glm::ivec2 first(0); first.y < cloth.def.resolution.y; first.y += kBlock) {
    for (first.x = 0; first.x < cloth.def.resolution.x; first.x += kBlock)
      tether_block(cloth, anchors, first, glm::min(first + kBlock, cloth.def.resolution) - 1, built.tethers);
  }
}

}  // namespace

// A cloth that tears gets no tethers: they would take the load off its threads, and hold on to torn pieces. Nor does
// a mesh, on which a straight line is no bound for a distance.
void Cloth::build_topology() {
  auto built = std::make_shared<ClothTopology>();
  if (mesh) {
    build_mesh_topology(*this, *built);
  } else {
    build_threads(*this, *built);
    build_surface(*this, *built);
    if (!tears()) build_tethers(*this, *built);
  }
  topology = std::move(built);
}

}  // namespace mulli
