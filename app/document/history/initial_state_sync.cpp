#include "document/history/initial_state_sync.hpp"

#include "document/edit/connections.hpp"
#include "document/edit/edits.hpp"
#include "document/edit/transform.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>

namespace mulli::app {
namespace {

constexpr std::array<std::string_view, 6> kPlacingKeys{"position", "rotation", "origin", "pinned", "pins", "type"};
constexpr std::array<std::string_view, 4> kTyingKeys{"a", "b", "frames", "clips"};

class Mirror {
 public:
  Mirror(const World& now, Scene& start, StartHandles& handles) : now_(now), start_(start), handles_(handles) {}

  void apply(const Edit& edit, const std::vector<Thing>& added) {
    const std::vector<Change> changes = changes_of(now_, edit);
    const std::vector<Thing> made = apply_edit(start_, changes.empty() ? translated(edit, added) : translated(changes));
    for (std::size_t i = 0; i < added.size(); ++i) {
      const Thing at_start = i < made.size() ? made[i] : null_like(added[i]);
      if (at_start != added[i]) handles_[added[i]] = at_start;
    }
    if (now_.step_count() > 0) align(changes, changes.empty() ? added : std::vector<Thing>());
  }

 private:
  [[nodiscard]] Thing at_start(const Thing& thing) const {
    const auto other = handles_.find(thing);
    return other == handles_.end() ? thing : other->second;
  }

  /// A thing of play that an edit refers to becomes part of the scene. Such things refer to no others.
  Thing adopted(const Thing& thing) {
    if (contains(now_, thing) && at_start(thing) == null_like(thing)) {
      handles_[thing] = create(start_.world, definition_of(now_, thing));
    }
    return at_start(thing);
  }

  void translate(const std::vector<Field>& all) {
    map_references(all, [this](const Thing& thing) { return adopted(thing); });
  }

  Edit translated(std::vector<Change> changes) {
    for (Change& change : changes) {
      change.thing = at_start(change.thing);
      map_references(change.value, [this](const Thing& thing) { return adopted(thing); });
    }
    return SetFields{"", std::move(changes)};
  }

  Edit translated(Edit edit, const std::vector<Thing>& added) {
    if (auto* remove = std::get_if<Remove>(&edit)) {
      for (Thing& thing : remove->things) thing = at_start(thing);
    } else if (auto* set = std::get_if<SetControls>(&edit)) {
      for (ControlDef& control : set->controls) translate(fields(control));
    } else if (auto* create = std::get_if<Create>(&edit)) {
      for (std::size_t i = 0; i < create->definitions.size(); ++i) {
        // A tie takes the frames and the length that it has got now.
        if (is_one_of<JointId, LinkId>(added[i])) create->definitions[i] = definition_of(now_, added[i]);
        translate(fields_of(create->definitions[i]));
      }
    } else if (std::holds_alternative<Place>(edit)) {
      return Remove{};  // all that it named is gone
    }
    return edit;
  }

  void align(const std::vector<Change>& changes, const std::vector<Thing>& added) {
    std::set<Thing> loose;
    std::set<Thing> tying(added.begin(), added.end());
    for (const Change& change : changes) {
      if (!contains(now_, change.thing)) continue;
      if (is_solid(change.thing) && std::ranges::count(kPlacingKeys, change.key) > 0) loose.insert(change.thing);
      if (std::ranges::count(kTyingKeys, change.key) > 0) tying.insert(change.thing);
    }
    if (loose.empty() && tying.empty()) return;
    const std::vector<Tie> ties = all_ties(now_);
    if (!loose.empty()) return carry(ties, loose);
    for (const Tie& tie : ties) {
      if (tying.contains(tie.by)) loose.insert({tie.a, tie.b});
    }
    const bool all_new = std::ranges::all_of(
        loose, [&](const Thing& end) { return end == kWorld || (changes.empty() && tying.contains(end)); });
    if (all_new) return;
    std::erase_if(loose, [&](const Thing& end) { return is_fixed(now_, end); });
    const auto anchors = [&](const Tie& tie) {
      return tying.contains(tie.by) && (is_fixed(now_, tie.a) || is_fixed(now_, tie.b));
    };
    if (std::ranges::none_of(ties, anchors)) loose.erase(heaviest(loose));
    carry(ties, loose);
  }

  [[nodiscard]] Thing heaviest(const std::set<Thing>& solids) const {
    return *std::ranges::max_element(solids, {}, [&](const Thing& solid) {
      if (const auto* body = std::get_if<BodyId>(&solid)) return now_.mass(*body);
      const auto* particle = std::get_if<ParticleId>(&solid);
      return particle != nullptr ? now_.mass(*particle) : 0;
    });
  }

  /// What the solids are tied to, with the world in place of all that is fixed.
  [[nodiscard]] std::set<Thing> partners(const std::vector<Tie>& ties, const std::set<Thing>& solids) const {
    std::set<Thing> found;
    for (const Tie& tie : ties) {
      if (!solids.contains(tie.a) && !solids.contains(tie.b)) continue;
      for (const Thing& end : {tie.a, tie.b}) {
        if (is_fixed(now_, end)) {
          found.insert(kWorld);
        } else if (!solids.contains(end)) {
          found.insert(end);
        }
      }
    }
    return found;
  }

  /// Two partners may have moved against each other since time 0; then the whole assembly has to take its present form.
  void carry(const std::vector<Tie>& ties, std::set<Thing> loose) {
    const std::set<Thing> held_by = partners(ties, loose);
    Thing base = held_by.empty() ? kWorld : heaviest_or_world(held_by);
    if (held_by.size() > 1 || std::holds_alternative<ClothId>(base)) {
      loose = assembly(now_, ties, loose);
      if (partners(ties, loose).contains(kWorld) || std::holds_alternative<ClothId>(base)) base = kWorld;
    }
    const Transform back = way_back(base);
    std::vector<Change> changes;
    for (const Thing& solid : loose) std::ranges::move(carried(now_, solid, back), std::back_inserter(changes));
    apply_edit(start_, translated(std::move(changes)));
  }

  [[nodiscard]] Thing heaviest_or_world(const std::set<Thing>& solids) const {
    return solids.contains(kWorld) ? kWorld : heaviest(solids);
  }

  /// Takes a body or a particle from where it is to where it was at time 0.
  [[nodiscard]] Transform way_back(const Thing& solid) const {
    const Thing then = at_start(solid);
    if (!contains(start_.world, then)) return {};
    if (const auto* particle = std::get_if<ParticleId>(&solid)) {
      return {.shift = start_.world.position(std::get<ParticleId>(then)) - now_.position(*particle)};
    }
    const BodyId body = std::get<BodyId>(solid);
    return {.pivot = now_.position(body),
            .shift = start_.world.position(std::get<BodyId>(then)) - now_.position(body),
            .turn = start_.world.rotation(std::get<BodyId>(then)) * glm::conjugate(now_.rotation(body))};
  }

  const World& now_;
  Scene& start_;
  StartHandles& handles_;
};

}  // namespace

void mirror_edit(const World& now, const Edit& edit, const std::vector<Thing>& added, Scene& start,
                 StartHandles& handles) {
  Mirror(now, start, handles).apply(edit, added);
}

}  // namespace mulli::app
