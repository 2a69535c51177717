#include "geometry/mesh_tree.hpp"

#include <utility>

namespace mulli {
namespace {

vec3 doubled_centre(const MeshTree::Item& item) { return item.box.lower + item.box.upper; }

/// Moves to the front the `count` items that are lowest along the longest axis of their centres. The order is total, so
/// which items those are does not depend on the standard library.
void split(std::span<MeshTree::Item> items, std::size_t count) {
  if (count >= items.size()) return;
  Aabb centres = kEmptyAabb;
  for (const MeshTree::Item& item : items) centres = merged(centres, {doubled_centre(item), doubled_centre(item)});
  const vec3 size = centres.upper - centres.lower;
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(count), {},
                           [axis](const MeshTree::Item& item) {
                             return std::pair(item.box.lower[axis] + item.box.upper[axis], item.index);
                           });
}

}  // namespace

MeshTree::MeshTree(std::span<Item> items) : count_(static_cast<std::uint32_t>(items.size())) {
  std::size_t nodes = 1;
  for (; 4 * std::size_t{root_stride_} < items.size(); root_stride_ *= 4)
    nodes += (items.size() - 1) / (4 * std::size_t{root_stride_}) + 1;
  nodes_.reserve(nodes);
  nodes_.emplace_back();
  build(0, items, root_stride_);
}

void MeshTree::build(std::uint32_t node, std::span<Item> items, std::uint32_t stride) {
  const std::size_t half = std::min<std::size_t>(2 * std::size_t{stride}, items.size());
  split(items, half);
  split(items.first(half), stride);
  split(items.subspan(half), stride);

  const auto children = static_cast<std::uint32_t>((items.size() - 1) / stride + 1);
  const auto first_child = static_cast<std::uint32_t>(nodes_.size());
  nodes_[node].first_child = first_child;
  nodes_[node].used = (1U << children) - 1;
  if (stride > kLeafSize) nodes_.resize(nodes_.size() + children);
  for (std::uint32_t lane = 0; lane < children; ++lane) {
    const std::span<Item> rest = items.subspan(std::size_t{lane} * stride);
    const std::span<Item> own = rest.first(std::min<std::size_t>(stride, rest.size()));
    Aabb box = kEmptyAabb;
    if (stride > kLeafSize) {
      build(first_child + lane, own, stride / 4);
      box = nodes_[first_child + lane].boxes.bounds();
    } else {
      std::ranges::sort(own, {}, &Item::index);
      for (const Item& item : own) box = merged(box, item.box);
    }
    nodes_[node].boxes.set_box(static_cast<int>(lane), box);
  }
}

}  // namespace mulli
