#include "step/lattices.hpp"

#include "core/union_find.hpp"
#include "solver/direct/ordering.hpp"

namespace mulli {
namespace {

/// The most block products that a factorisation may take for each body. A chain takes 1, and a band of width w takes
/// w(w + 1)/2. A square net of 13 by 13 is the first to take more, at 50 times the cost of a sweep.
constexpr std::uint64_t kMaxWorkForEachBody = 24;
/// Anything of up to about 20 bodies fits in this many more, however it is connected.
constexpr std::uint64_t kSpareWork = 1000;

/// A joint, rod or cable between two dynamic bodies.
struct Connection {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  bool* lattice = nullptr;
  std::uint32_t component = 0;
};

std::vector<Connection> list_connections(WorldState& state) {
  std::vector<Connection> all;
  const auto add = [&](auto& constraint, bool rigid) {
    constraint.lattice = false;
    if (rigid && constraint.b != kNone && state.bodies[constraint.a].dynamic() && state.bodies[constraint.b].dynamic())
      all.push_back({constraint.a, constraint.b, &constraint.lattice});
  };
  state.joints.each([&](std::uint32_t slot) { add(state.joints[slot], true); });
  state.links.each([&](std::uint32_t slot) {
    Link& link = state.links[slot];
    add(link, link.def.type != LinkType::Spring && link.route == kNone);
  });
  return all;
}

/// Removes the trees that hang from the loops, since those are solved directly whatever they hang from. A leaf's one
/// connection is the exclusive or of all that it has left.
void remove_trees(std::vector<Connection>& connections, std::uint32_t bodies) {
  std::vector<std::uint32_t> degrees(bodies);
  std::vector<std::uint32_t> remaining(bodies);
  const auto toggle = [&](std::uint32_t index, int change) {
    for (const std::uint32_t body : {connections[index].a, connections[index].b}) {
      degrees[body] += change;
      remaining[body] ^= index;
    }
  };
  for (std::uint32_t index = 0; index < connections.size(); ++index) toggle(index, 1);
  for (std::uint32_t first = 0; first < bodies; ++first) {
    for (std::uint32_t leaf = first; degrees[leaf] == 1;) {
      Connection& connection = connections[remaining[leaf]];
      toggle(remaining[leaf], -1);
      connection.lattice = nullptr;
      leaf = connection.a == leaf ? connection.b : connection.a;
    }
  }
  std::erase_if(connections, [](const Connection& connection) { return connection.lattice == nullptr; });
}

void sort_by_component(std::vector<Connection>& connections, std::uint32_t bodies) {
  UnionFind sets;
  sets.reset(bodies, bodies);
  for (const Connection& connection : connections) sets.unite(connection.a, connection.b);
  std::vector<std::uint32_t> roots(bodies);
  for (std::uint32_t body = 0; body < bodies; ++body)
    roots[body] = sets.parent(body) == body ? body : roots[sets.parent(body)];
  for (Connection& connection : connections) connection.component = roots[connection.a];
  std::ranges::stable_sort(connections, {}, &Connection::component);
}

/// What ties a lattice to the ground is part of it, since solving that alone would gain nothing.
void mark_anchors(WorldState& state, const std::vector<bool>& in_lattice) {
  const auto mark = [&](auto& constraint) {
    const auto is_fixed = [&](std::uint32_t body) { return body == kNone || !state.bodies[body].dynamic(); };
    const std::uint32_t other = is_fixed(constraint.b) ? constraint.a : is_fixed(constraint.a) ? constraint.b : kNone;
    if (other != kNone) constraint.lattice = in_lattice[other];
  };
  state.joints.each([&](std::uint32_t slot) { mark(state.joints[slot]); });
  state.links.each([&](std::uint32_t slot) { mark(state.links[slot]); });
}

}  // namespace

void mark_lattices(WorldState& state) {
  if (!std::exchange(state.topology_changed, false)) return;
  std::vector<Connection> connections = list_connections(state);
  remove_trees(connections, state.bodies.slots());
  if (connections.empty()) return;
  sort_by_component(connections, state.bodies.slots());
  std::vector<std::uint32_t> nodes(state.bodies.slots(), kNone);
  std::vector<bool> in_lattice(state.bodies.slots());
  std::vector<NodePair> pairs;
  Ordering ordering;
  for (auto first = connections.begin(); first != connections.end();) {
    const auto last = std::find_if(first, connections.end(),
                                   [&](const Connection& other) { return other.component != first->component; });
    std::uint32_t count = 0;
    const auto node_of = [&](std::uint32_t body) { return nodes[body] == kNone ? nodes[body] = count++ : nodes[body]; };
    pairs.clear();
    for (auto connection = first; connection != last; ++connection)
      pairs.push_back({node_of(connection->a), node_of(connection->b)});
    const bool lattice = !ordering.compute(count, pairs, kMaxWorkForEachBody * count + kSpareWork);
    for (; first != last; ++first) {
      *first->lattice = lattice;
      in_lattice[first->a] = in_lattice[first->b] = lattice;
    }
  }
  mark_anchors(state, in_lattice);
}

}  // namespace mulli
