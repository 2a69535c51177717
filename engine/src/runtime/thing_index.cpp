#include <mulli/internal/thing_index.hpp>

#include <algorithm>

namespace mulli::internal {

const std::vector<Thing>& ThingIndex::things() const {
  if (things_.empty()) things_ = all_things(world);
  return things_;
}

std::size_t ThingIndex::start_of_list(const Thing& like) const {
  return std::ranges::lower_bound(things(), like.index(), {}, &Thing::index) - things().begin();
}

std::optional<Thing> ThingIndex::named(const std::string& name) const {
  if (name.empty()) return std::nullopt;
  if (!by_name_) {
    by_name_.emplace();
    for (const Thing& thing : things()) by_name_->try_emplace(name_of(world, thing), thing);
  }
  const auto found = by_name_->find(name);
  return found == by_name_->end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> ThingIndex::variable(const std::string& name) const {
  if (info != nullptr && variables_.empty()) {
    for (std::size_t i = 0; i < info->variables.size(); ++i) variables_.try_emplace(info->variables[i].name, i);
  }
  const auto found = variables_.find(name);
  return found == variables_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> ThingIndex::names() const {
  std::vector<std::string> all;
  for (const Thing& thing : things()) {
    if (std::string name = name_of(world, thing); !name.empty()) all.push_back(std::move(name));
  }
  return all;
}

std::vector<std::string> ThingIndex::variable_names() const {
  std::vector<std::string> all;
  if (info != nullptr) std::ranges::transform(info->variables, std::back_inserter(all), &VariableDef::name);
  return all;
}

std::optional<Thing> ThingIndex::at(const Thing& like, std::size_t place) const {
  const std::size_t start = start_of_list(like);
  if (place >= things().size() - start || things()[start + place].index() != like.index()) return std::nullopt;
  return things()[start + place];
}

std::size_t ThingIndex::place_of(const Thing& thing) const {
  for (std::size_t place = places_.size(); place < things().size(); ++place) places_[things()[place]] = place;
  return places_.at(thing) - start_of_list(thing);
}

}  // namespace mulli::internal
