// What holds a cloth together: its threads, hinges and tethers.
#include "dynamics/records.hpp"
#include "soft/cloth/cloth.hpp"

#include <algorithm>

namespace mulli {
namespace {

constexpr std::size_t kMostTethers = 4;

/// A sheet pinned taut still has to give, or it would catch things like a steel plate.
constexpr float kTetherSlack = 1.003F;

void weave_threads(const Cloth& cloth, Weave& weave) {
  const AlignedFloats none(cloth.inverse_mass.size(), 0);
  weave.cells = none;
  cloth.each_point([&](std::uint32_t place) {
    weave.cells[place] = glm::all(glm::lessThan(cloth.point_at(place), cloth.def.resolution - 1)) ? 1 : 0;
  });
  for (const glm::ivec2& cell : cloth.def.torn) weave.cells[cloth.place_of(cell)] = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const std::uint32_t along = axis == 0 ? 1 : cloth.stride;
    const std::uint32_t across = axis == 0 ? cloth.stride : 1;
    // A thread lasts as long as a cell on either side of it.
    const auto thread = [&](std::uint32_t place) { return std::max(weave.cells[place], weave.cells[place - across]); };
    weave.threads[axis] = weave.hinges[axis] = none;
    cloth.each_point([&](std::uint32_t place) {
      weave.threads[axis][place] = thread(place);
      weave.hinges[axis][place] = thread(place - along) * thread(place);
    });
  }
}

/// The held points that can be among the `count` nearest to some point from `first` to `last`, by their index.
std::vector<std::int32_t> held_near(const Cloth& cloth, const std::vector<glm::ivec2>& held, std::size_t count,
                                    const glm::ivec2& first, const glm::ivec2& last) {
  std::vector<float> distances;
  distances.reserve(held.size());
  for (const glm::ivec2& point : held) distances.push_back(cloth.rest_length(point - first));
  std::vector<float> sorted = distances;
  std::nth_element(sorted.begin(), sorted.begin() + static_cast<std::ptrdiff_t>(count) - 1, sorted.end());
  const float across = cloth.rest_length({last.x - first.x + 1, 0}) + cloth.rest_length({0, last.y - first.y + 1});
  std::vector<std::int32_t> near;
  for (std::int32_t index = 0; index < std::ssize(held); ++index) {
    if (distances[index] <= sorted[count - 1] + 2 * across) near.push_back(index);
  }
  return near;
}

void tether_block(const Cloth& cloth, const std::vector<glm::ivec2>& held, const glm::ivec2& first,
                  const glm::ivec2& last, std::vector<Tethers>& layers) {
  const std::vector<std::int32_t> near = held_near(cloth, held, layers.size(), first, last);
  std::vector<std::pair<float, std::int32_t>> nearest(near.size());
  for (glm::ivec2 point = first; point.y <= last.y; ++point.y) {
    for (point.x = first.x; point.x <= last.x; ++point.x) {
      for (std::size_t at = 0; at < near.size(); ++at)
        nearest[at] = {cloth.rest_length(held[near[at]] - point), near[at]};
      std::partial_sort(nearest.begin(), nearest.begin() + std::ssize(layers), nearest.end());
      const std::uint32_t place = cloth.place_of(point);
      for (std::size_t layer = 0; layer < layers.size() && nearest[0].first > 0; ++layer) {
        const auto [distance, index] = nearest[layers.size() - 1 - layer];
        layers[layer].anchor[place] = static_cast<std::int32_t>(cloth.place_of(held[index]));
        layers[layer].length[place] = distance * kTetherSlack;
        layers[layer].clip[place] = std::max(index - static_cast<std::int32_t>(cloth.def.pins.size()), -1);
      }
    }
  }
}

void weave_tethers(const Cloth& cloth, Weave& weave) {
  constexpr int kBlock = 8;
  std::vector<glm::ivec2> held = cloth.def.pins;
  for (const ClothClip& clip : cloth.def.clips) held.push_back(clip.point);
  const std::size_t size = cloth.inverse_mass.size();
  weave.tethers.assign(
      std::min(held.size(), kMostTethers),
      {std::vector<std::int32_t>(size, 0), std::vector<float>(size, kHuge), std::vector<std::int32_t>(size, -1)});
  if (held.empty()) return;
  for (glm::ivec2 first(0); first.y < cloth.def.resolution.y; first.y += kBlock) {
    for (first.x = 0; first.x < cloth.def.resolution.x; first.x += kBlock)
      tether_block(cloth, held, first, glm::min(first + kBlock, cloth.def.resolution) - 1, weave.tethers);
  }
}

}  // namespace

// Tethers would take the load off the threads, and hold on to pieces that are torn off.
void Cloth::weave() {
  auto weave = std::make_shared<Weave>();
  weave_threads(*this, *weave);
  if (!tears()) weave_tethers(*this, *weave);
  woven = std::move(weave);
}

}  // namespace mulli
