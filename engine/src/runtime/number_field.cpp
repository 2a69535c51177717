#include "runtime/number_field.hpp"

#include "runtime/thing_size.hpp"
#include "scene/definition.hpp"

#include <mulli/internal/rules.hpp>

#include <fmt/core.h>

#include <cfloat>
#include <cmath>

namespace mulli::internal {
namespace {

/// Calls `use(def, commit)` with a copy of a definition. `commit()` puts the copy into a world.
template <class Use>
auto with_definition(const World& world, const std::optional<Thing>& thing, bool with_shape, const Use& use) {
  if (!thing) {
    WorldDef def = world.settings();
    return use(def, [&](World& changed) { changed.set(def); });
  }
  return std::visit(
      [&](auto id) {
        auto def = with_shape ? world.get(id) : scene::definition_of(world, id);
        return use(def, [&](World& changed) { changed.set(id, def); });
      },
      *thing);
}

char* address_of(const FieldValue& scalar) {
  return std::visit(Overloaded{[](Choice choice) { return reinterpret_cast<char*>(choice.value); },
                               [](auto* value) { return reinterpret_cast<char*>(value); }},
                    scalar);
}

FieldValue with_address(FieldValue scalar, char* address) {
  std::visit(Overloaded{[&](Choice& choice) { choice.value = reinterpret_cast<std::uint8_t*>(address); },
                        [&]<class T>(T*& value) { value = reinterpret_cast<T*>(address); }},
             scalar);
  return scalar;
}

/// A scalar within a variant, an optional or a list may be somewhere else in the next definition, or not exist.
bool has_fixed_place(const ScalarProperty& property) {
  return property.key == property.whole.key ||
         is_one_of<glm::vec3*, glm::dvec3*, glm::ivec2*, glm::quat*, Range*, Zone*>(property.whole.value);
}

void check_fits(const FieldValue& scalar, double value) {
  if (const auto* choice = std::get_if<Choice>(&scalar)) {
    if (std::round(value) < 0 || std::round(value) >= static_cast<double>(choice->words.size()))
      throw Error(fmt::format("must be from 0 to {}", choice->words.size() - 1));
  }
  if (is_one_of<std::uint32_t*>(scalar) && std::round(value) < 0) throw Error("must not be negative");
  const double most = is_one_of<std::uint32_t*>(scalar) ? UINT32_MAX : is_one_of<int*>(scalar) ? INT32_MAX : FLT_MAX;
  if (std::abs(value) > most) throw Error("is too large");
}

}  // namespace

std::vector<NumberField> NumberField::all_of(const World& world, const std::optional<Thing>& thing,
                                             std::string_view key, bool unset) {
  const std::string_view whole = key.substr(0, key.find('.'));
  std::vector<NumberField> found;
  const auto list = [&](char* base, std::vector<Field> all) {
    if (!key.empty()) std::erase_if(all, [&](const Field& field) { return field.key != whole; });
    for (const ScalarProperty& property : scalar_properties(all, unset)) {
      if (!key.empty() && property.key != key) continue;
      NumberField& field = found.emplace_back();
      field.thing_ = thing;
      field.key_ = property.key;
      field.whole_ = property.whole.key;
      field.unit_ = property.field.unit;
      field.angle_ = property.angle;
      field.type_ = with_address(property.field.value, nullptr);
      if (has_fixed_place(property)) field.offset_ = address_of(property.field.value) - base;
    }
  };
  with_definition(world, thing, key.empty() || whole == "shape",
                  [&](auto& def, const auto&) { list(reinterpret_cast<char*>(&def), fields(def)); });
  return found;
}

template <class Def>
std::optional<FieldValue> NumberField::locate(Def& def, bool fill) const {
  if (offset_) return with_address(type_, reinterpret_cast<char*>(&def) + *offset_);
  for (const ScalarProperty& property : scalar_properties({*find_field(fields(def), whole_)}, fill)) {
    if (property.key == key_) return property.field.value;
  }
  return std::nullopt;
}

double NumberField::read(const World& world) const {
  return with_definition(world, thing_, whole_ == "shape", [&](auto& def, const auto&) {
    const std::optional<FieldValue> scalar = locate(def, false);
    return scalar ? number_at(*scalar, angle_) : kUnknown;
  });
}

std::optional<double> NumberField::write(World& world, double value, double room) const {
  check_fits(type_, value);
  const bool was_unset = !offset_ && std::isnan(read(world));
  const bool planar = world.settings().planar;
  return with_definition(world, thing_, whole_ == "shape", [&](auto& def, const auto& commit) -> std::optional<double> {
    const std::optional<FieldValue> scalar = locate(def, true);
    if (!scalar) throw Error("the thing no longer has this field");
    const double before = number_at(*scalar, angle_);
    if (before == value && !was_unset) return std::nullopt;
    const double size = thing_size(def, planar);
    set_number_at(*scalar, angle_, value);
    if (number_at(*scalar, angle_) == before && !was_unset) return std::nullopt;
    const double growth = thing_size(def, planar) - size;
    if (growth > 0 && growth > room)
      throw Error(fmt::format("it would make the scene grow past the cap of {} for rules", kSpawnCap));
    commit(world);
    return growth;
  });
}

}  // namespace mulli::internal
