#include "solver/direct/selection.hpp"

#include "solver/contact_demand.hpp"
#include "solver/link_contact_ends.hpp"

#include <numeric>

namespace mulli {
namespace {

/// The iterations of a solve grow with its contacts, and each factorises the whole mechanism, so contacts may join only
/// a few bodies to its largest jointed part. In a heap, those that need it most are taken first.
constexpr std::uint32_t kMaxJoinedBodies = 8;
/// More sub-steps do not help hooks or bounces. Those mostly form chains, which do not fill in, so they may join more.
constexpr std::uint32_t kMaxChainedBodies = 128;
/// A mechanism may have this many contacts for each body that may join it, and for each that is jointed in it.
constexpr std::uint32_t kContactsForEachBody = 4;

/// A contact that has been taken keeps this multiple of the sub-steps as its demand, and so stays for a few steps. The
/// load of an impact is then over before the iterative solver can take it for a warm start.
constexpr float kHysteresis = 2;

/// Another contact backs a body against a push if the cosine between their forces is below minus this.
constexpr float kOpposed = 0.1F;

/// A body is knocked if a far heavier one comes at it by this many inner radii in a step.
constexpr float kKnockedSizes = 2;

/// The demand of a contact that no number of sub-steps would get right.
constexpr float kAlways = 1e6F;

/// Two hooked bodies have many parts near each other, and the solver leaves out most of those that carry no load.
std::uint32_t cost_in_contacts(const Edge& edge) { return edge.hooked && edge.contact().load() == 0 ? 0 : 1; }

}  // namespace

std::uint32_t MechanismSelection::root_of(std::uint32_t body) {
  while (nodes_[body].parent != body) body = nodes_[body].parent = nodes_[nodes_[body].parent].parent;
  return body;
}

void MechanismSelection::unite(std::uint32_t a, std::uint32_t b) {
  if (a == 0 || b == 0) return;
  const auto [low, high] = std::minmax({root_of(a), root_of(b)});
  if (low == high) return;
  nodes_[high].parent = low;
  nodes_[low].bodies += nodes_[high].bodies;
  nodes_[low].jointed_bodies = std::max(nodes_[low].jointed_bodies, nodes_[high].jointed_bodies);
  nodes_[low].contacts += nodes_[high].contacts;
  nodes_[low].cost += nodes_[high].cost;
}

void MechanismSelection::gather(const Batch& batch) {
  nodes_.resize(batch.bodies.size() + 1);
  nodes_[0] = {.jointed_mass = kHuge};
  for (std::uint32_t body = 1; body < nodes_.size(); ++body)
    nodes_[body] = {.mass = 1 / bodies_->states[body].inverse_mass, .parent = body};
  joints_.clear();
  contacts_.clear();
  batch.each_edge([&](Edge& edge) {
    if (!edge.direct && edge.kind != kKindOf<SpringLink>) {
      for (const std::uint32_t slot : {edge.a, edge.b}) nodes_[bodies_->dynamic_index_of(*state_, slot)].touches = true;
    }
    if (!edge.direct && !edge.has_manifold()) return;
    (edge.direct ? joints_ : contacts_)
        .push_back({&edge, bodies_->dynamic_index_of(*state_, edge.a), bodies_->dynamic_index_of(*state_, edge.b)});
  });
}

void MechanismSelection::weigh_mechanisms() {
  for (const Item& joint : joints_) {
    if (joint.a != 0 && root_of(joint.a) == root_of(joint.b)) nodes_[joint.a].closes_loop = true;
    unite(joint.a, joint.b);
    nodes_[joint.a].jointed = nodes_[joint.b].jointed = true;
  }
  for (const Item& joint : joints_) {
    if (joint.a != 0 && joint.b != 0) continue;
    Node& root = nodes_[root_of(joint.a + joint.b)];
    root.closes_loop |= std::exchange(root.anchored, true);
  }
  for (std::uint32_t body = 1; body < nodes_.size(); ++body) nodes_[root_of(body)].jointed_mass += nodes_[body].mass;
  for (std::uint32_t body = 1; body < nodes_.size(); ++body) {
    nodes_[body].jointed_mass = nodes_[root_of(body)].jointed_mass;
    nodes_[body].anchored = nodes_[root_of(body)].anchored;
    nodes_[body].jointed_bodies = nodes_[body].bodies;
  }
}

void MechanismSelection::list_contacts_by_body() {
  starts_.assign(nodes_.size() + 2, 0);
  for (const Item& contact : contacts_) {
    ++starts_[contact.a + 2];
    ++starts_[contact.b + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  neighbours_.resize(2 * contacts_.size());
  for (std::uint32_t index = 0; index < contacts_.size(); ++index) {
    neighbours_[starts_[contacts_[index].a + 1]++] = index;
    neighbours_[starts_[contacts_[index].b + 1]++] = index;
  }
}

std::span<const std::uint32_t> MechanismSelection::contacts_of(std::uint32_t body) const {
  return std::span(neighbours_).subspan(starts_[body], starts_[body + 1] - starts_[body]);
}

// Returns the mass that keeps a body from giving way to one of its contacts, kg. What it rests on counts as immovable.
float MechanismSelection::backing_mass(std::uint32_t body, std::uint32_t contact) const {
  const auto push_of = [&](const Item& item) { return item.edge->contact().normal * (item.b == body ? 1.0F : -1.0F); };
  float mass = nodes_[body].anchored ? kHuge : nodes_[body].jointed_mass;
  for (const std::uint32_t index : contacts_of(body)) {
    const Item& item = contacts_[index];
    if (item.other(body) == contacts_[contact].other(body) && item.other(body) != 0) continue;
    if (glm::dot(push_of(item), push_of(contacts_[contact])) > -kOpposed) continue;
    mass = std::max(mass, item.edge->loaded ? kHuge : nodes_[item.other(body)].jointed_mass);
  }
  return mass;
}

// Returns whether a contact pushes a body into something that is not dynamic, and that the body rests on.
bool MechanismSelection::is_supported(std::uint32_t body, std::uint32_t contact) const {
  const auto push_of = [&](const Item& item) { return item.edge->contact().normal * (item.b == body ? 1.0F : -1.0F); };
  return std::ranges::any_of(contacts_of(body), [&](std::uint32_t index) {
    const Item& item = contacts_[index];
    return item.other(body) == 0 && item.edge->loaded && glm::dot(push_of(item), push_of(contacts_[contact])) < -0.7F;
  });
}

float MechanismSelection::demand_of(std::uint32_t body, std::uint32_t contact) const {
  const Edge& edge = *contacts_[contact].edge;
  const Node& own = nodes_[body];
  const Node& other = nodes_[contacts_[contact].other(body)];
  const bool lighter = own.mass <= other.mass;
  if (edge.hooked) return kAlways;
  if (lighter && (edge.turning || (edge.sliding && (contacts_of(body).size() > 1 || edge.contact().triangle != kNone))))
    return kAlways;
  const bool bounces = edge.contact().restitution > 0 && !edge.loaded && edge.kind != RowKind::LinkContact;
  if (bounces && (own.jointed || (other.mass < kHuge && is_supported(body, contact)))) return kAlways;
  // A heavy body under a light one only bears what lies on top. If that is heavy too, it has its own request.
  const vec3 push = edge.contact().normal * (contacts_[contact].b == body ? 1.0F : -1.0F);
  const bool from_below = glm::dot(push, state_->gravity()) < -0.7F * glm::length(state_->gravity());
  const bool attached = state_->bodies[contacts_[contact].b == body ? edge.b : edge.a].attachments > 0;
  const float by_load = lighter && (attached || !from_below) ? edge.contact().demand : 0;
  if (other.jointed_mass < kUnevenMasses * own.mass || (!bounces && edge.contact().approach == 0)) return by_load;
  // A body that is knocked further than its own size may meet scenery with which it has no contact yet.
  if (other.mass < kHuge && other.mass > kUnevenMasses * own.mass &&
      edge.contact().approach * state_->dt() > kKnockedSizes * edge.contact().size)
    return kAlways;
  // Between two immovable things, a body is pressed only by what it is jointed to.
  float pressing = std::min(other.jointed_mass, backing_mass(body, contact));
  if (pressing >= kHuge) pressing = own.jointed_mass;
  if (pressing < kUnevenMasses * own.mass) return by_load;
  return std::max(by_load, bounces ? kAlways : demand_of_hit(edge.contact(), pressing / own.mass, state_->dt()));
}

void MechanismSelection::list_requests() {
  requests_.clear();
  for (std::uint32_t index = 0; index < contacts_.size(); ++index) {
    const Item& item = contacts_[index];
    const Edge& edge = *item.edge;
    if (!edge.overloaded && !edge.turning && !edge.sliding && !edge.hooked && !edge.hit) continue;
    for (const std::uint32_t body : {item.a, item.b}) {
      const float demand = body == 0 ? 0 : demand_of(body, index);
      if (demand <= sub_steps_) continue;
      const std::uint32_t other = item.other(body);
      requests_.push_back({demand, index, body, nodes_[other != 0 ? other : body].jointed_mass});
    }
  }
  std::ranges::sort(requests_, {}, [](const Request& r) { return std::tuple(-r.demand, r.contact, r.body); });
}

void MechanismSelection::take(const Item& contact) {
  if (contact.edge->direct) return;
  contact.edge->direct = true;
  const std::uint32_t body = std::max(contact.a, contact.b);
  unite(contact.a, contact.b);
  if (contact.edge->kind == RowKind::LinkContact) {
    for (const std::uint32_t slot :
         link_contact_bodies(*state_, *static_cast<const LinkContact*>(contact.edge->record)))
      unite(body, bodies_->dynamic_index_of(*state_, slot));
  }
  ++nodes_[root_of(body)].contacts;
  nodes_[root_of(body)].cost += cost_in_contacts(*contact.edge);
}

// Takes all the contacts of a body, unless the mechanism that they would make is too large.
bool MechanismSelection::promote(std::uint32_t body, std::uint32_t max_joined) {
  if (nodes_[body].promoted) return true;
  if (contacts_of(body).size() > kContactsForEachBody * kMaxChainedBodies) return false;
  roots_.assign(1, root_of(body));
  std::uint32_t contacts = 0;
  for (const std::uint32_t index : contacts_of(body)) {
    const std::uint32_t root = root_of(contacts_[index].other(body));
    if (root != 0 && std::ranges::count(roots_, root) == 0) roots_.push_back(root);
    contacts += contacts_[index].edge->direct ? 0 : cost_in_contacts(*contacts_[index].edge);
  }
  std::uint32_t bodies = 0;
  std::uint32_t largest = 0;
  for (const std::uint32_t root : roots_) {
    contacts += nodes_[root].cost;
    bodies += nodes_[root].bodies;
    largest = std::max(largest, nodes_[root].jointed_bodies);
  }
  if (roots_.size() > 1 && bodies - largest > max_joined) return false;
  if (contacts > kContactsForEachBody * (max_joined + largest)) return false;
  for (const std::uint32_t index : contacts_of(body)) take(contacts_[index]);
  nodes_[body].promoted = true;
  return true;
}

// The load or the impact goes on through the light bodies behind the first one, so those are taken too.
void MechanismSelection::grant(const Request& request) {
  Contact& first = contacts_[request.contact].edge->contact();
  const bool chained =
      contacts_[request.contact].edge->hooked || (first.restitution > 0 && nodes_[request.body].jointed);
  const std::uint32_t max_joined = chained ? kMaxChainedBodies : kMaxJoinedBodies;
  if (!promote(request.body, max_joined)) {
    first.refused = first.refused || !contacts_[request.contact].edge->direct;
    refused_ += contacts_[request.contact].edge->direct ? 0 : 1;
    return;
  }
  if (request.demand > first.demand) first.demand = std::max(first.demand, kHysteresis * sub_steps_);
  queue_.assign(1, request.body);
  for (std::size_t next = 0; next < queue_.size(); ++next) {
    for (const std::uint32_t index : contacts_of(queue_[next])) {
      const std::uint32_t other = contacts_[index].other(queue_[next]);
      const bool light = kUnevenMasses * nodes_[other].mass < request.striker_mass;
      const Edge& edge = *contacts_[index].edge;
      const bool pressed = edge.hit || demand_of_load(edge.contact(), 1 / nodes_[other].mass, nodes_[other].jointed,
                                                      state_->dt()) > sub_steps_;
      if (light && pressed && !nodes_[other].promoted && promote(other, max_joined)) queue_.push_back(other);
    }
  }
}

// A mechanism that has a contact also takes those that join no more bodies to it, since they cost little. A rope
// takes them along its whole length, because its next particle to touch must bear its tension at once.
void MechanismSelection::take_inner_contacts() {
  for (const Item& contact : contacts_) {
    const std::uint32_t root = root_of(std::max(contact.a, contact.b));
    const bool inner = std::min(contact.a, contact.b) == 0 || root_of(std::min(contact.a, contact.b)) == root;
    if (!inner || nodes_[root].contacts == 0) continue;
    const bool on_rope = contact.edge->kind == RowKind::LinkContact || state_->bodies[contact.edge->b].particle;
    if (nodes_[root].contacts < kContactsForEachBody * (kMaxJoinedBodies + (on_rope ? nodes_[root].jointed_bodies : 0)))
      take(contact);
  }
}

// A counting sort by mechanism, which keeps the order of the batch.
void MechanismSelection::group(const Batch& batch) {
  places_.assign(nodes_.size(), {});
  counts_.clear();
  for (std::uint32_t body = 1; body < nodes_.size(); ++body) {
    const std::uint32_t root = root_of(body);
    if (root == body && !nodes_[body].jointed && nodes_[body].contacts == 0) continue;
    const std::uint32_t mechanism = root == body ? count_of(counts_) : places_[root].mechanism;
    if (root == body) counts_.emplace_back(0);
    places_[body] = {mechanism, ++counts_[mechanism].x};
  }
  const auto mechanism_of = [&](const Item& item) { return places_[std::max(item.a, item.b)].mechanism; };
  std::size_t edges = joints_.size();
  for (const Item& joint : joints_) ++counts_[mechanism_of(joint)].y;
  for (const Item& contact : contacts_) {
    if (contact.edge->direct) ++counts_[mechanism_of(contact)].z;
    edges += contact.edge->direct ? 1 : 0;
  }
  member_bodies_.resize(nodes_.size());
  member_edges_.resize(edges);
  mechanisms_.clear();
  glm::uvec2 next(0);
  for (glm::uvec3& counts : counts_) {
    mechanisms_.push_back({{member_bodies_.data() + next.x, counts.x},
                           {member_edges_.data() + next.y, counts.y},
                           {member_edges_.data() + next.y + counts.y, counts.z}});
    const glm::uvec3 firsts(next.x, next.y, next.y + counts.y);
    next += glm::uvec2(counts.x, counts.y + counts.z);
    counts = firsts;
  }
  for (std::uint32_t body = 1; body < nodes_.size(); ++body) {
    if (places_[body].mechanism == kNone) continue;
    member_bodies_[counts_[places_[body].mechanism].x++] = batch.bodies[body - 1];
    MechanismMembers& members = mechanisms_[places_[body].mechanism];
    members.touches |= nodes_[body].touches;
    members.anchored |= nodes_[body].anchored;
    members.has_loops |= nodes_[body].closes_loop;
  }
  for (const Item& joint : joints_) member_edges_[counts_[mechanism_of(joint)].y++] = joint.edge;
  for (const Item& contact : contacts_) {
    if (contact.edge->direct) member_edges_[counts_[mechanism_of(contact)].z++] = contact.edge;
  }
}

void MechanismSelection::select(const WorldState& state, const Batch& batch, const BatchBodies& bodies) {
  state_ = &state;
  bodies_ = &bodies;
  sub_steps_ = static_cast<float>(batch.schedule.sub_steps);
  refused_ = 0;
  mechanisms_.clear();
  if (!batch.may_have_mechanisms) return;
  gather(batch);
  weigh_mechanisms();
  list_contacts_by_body();
  list_requests();
  for (const Request& request : requests_) grant(request);
  if (!requests_.empty()) take_inner_contacts();
  group(batch);
}

}  // namespace mulli
