#pragma once

#include "solver/direct/mechanism_bodies.hpp"

namespace mulli {

/// What one mechanism is made of.
struct MechanismMembers {
  std::span<const std::uint32_t> bodies;  ///< slots
  std::span<Edge* const> joints;          ///< with the edges of transmissions
  std::span<Edge* const> contacts;
  bool has_loops = false;  ///< whether its joints form a loop, which may pass through the ground
  bool anchored = false;   ///< whether it is jointed to something that is not dynamic
  bool touches = false;    ///< whether any of its bodies has a contact, or a joint of a lattice
};

/// Chooses which contacts of a batch the direct solver takes, and groups those and the joints into mechanisms.
///
/// A contact is taken when the iterative solver would get it wrong: a light body is pressed or hit between heavier
/// things, a bounce has to pass through a joint or a support, or the shapes turn too far within a step. Each rule looks
/// only at the contact's own bodies and their neighbours.
class MechanismSelection {
 public:
  /// Sets `direct` on the edges that it takes.
  void select(const WorldState& state, const Batch& batch, const BatchBodies& bodies);

  [[nodiscard]] std::span<const MechanismMembers> mechanisms() const { return mechanisms_; }
  /// By index in the batch.
  [[nodiscard]] std::span<const MechanismPlace> places() const { return places_; }
  /// Returns how many contacts asked for the direct solver and were left out, because their mechanism was full.
  [[nodiscard]] std::uint32_t refused() const { return refused_; }

 private:
  /// An edge with the batch's indices of its ends, which are 0 for what is not dynamic.
  struct Item {
    Edge* edge = nullptr;
    std::uint32_t a = 0;
    std::uint32_t b = 0;

    [[nodiscard]] std::uint32_t other(std::uint32_t body) const { return body == a ? b : a; }
  };

  struct Node {
    float mass = kHuge;      ///< kg
    float jointed_mass = 0;  ///< of all that it is jointed to, with its own, kg
    bool jointed = false;
    bool closes_loop = false;          ///< whether one of its joints does
    bool touches = false;              ///< as in MechanismMembers
    bool anchored = false;             ///< whether that is jointed to something that is not dynamic
    bool promoted = false;             ///< whether all its contacts have been taken
    std::uint32_t parent = 0;          ///< in the union-find forest
    std::uint32_t bodies = 1;          ///< for a root: in its mechanism
    std::uint32_t jointed_bodies = 1;  ///< for a root: in the largest part of that which joints alone hold together
    std::uint32_t contacts = 0;        ///< for a root: that have been taken
    std::uint32_t cost = 0;            ///< for a root: those of them that count toward its limit
  };

  /// A body that asks for the direct solver because of one of its contacts.
  struct Request {
    float demand = 0;  ///< the sub-steps that the iterative solver would need
    std::uint32_t contact = 0;
    std::uint32_t body = 0;
    float striker_mass = 0;  ///< kg
  };

  std::uint32_t root_of(std::uint32_t body);
  void unite(std::uint32_t a, std::uint32_t b);
  void gather(const Batch& batch);
  void weigh_mechanisms();
  void list_contacts_by_body();
  [[nodiscard]] std::span<const std::uint32_t> contacts_of(std::uint32_t body) const;
  [[nodiscard]] float backing_mass(std::uint32_t body, std::uint32_t contact) const;
  [[nodiscard]] bool is_supported(std::uint32_t body, std::uint32_t contact) const;
  [[nodiscard]] float demand_of(std::uint32_t body, std::uint32_t contact) const;
  void list_requests();
  void take(const Item& contact);
  bool promote(std::uint32_t body, std::uint32_t max_joined);
  void grant(const Request& request);
  void take_inner_contacts();
  void group(const Batch& batch);

  const WorldState* state_ = nullptr;
  const BatchBodies* bodies_ = nullptr;
  float sub_steps_ = 0;
  std::uint32_t refused_ = 0;
  std::vector<Node> nodes_;  ///< by index in the batch
  std::vector<Item> joints_;
  std::vector<Item> contacts_;
  std::vector<std::uint32_t> starts_;      ///< by body: where its part of `neighbours_` starts
  std::vector<std::uint32_t> neighbours_;  ///< indices in `contacts_`
  std::vector<Request> requests_;
  std::vector<std::uint32_t> queue_;
  std::vector<std::uint32_t> roots_;
  std::vector<MechanismPlace> places_;
  std::vector<glm::uvec3> counts_;  ///< by mechanism: of its bodies, joints and contacts
  std::vector<std::uint32_t> member_bodies_;
  std::vector<Edge*> member_edges_;
  std::vector<MechanismMembers> mechanisms_;
};

}  // namespace mulli
