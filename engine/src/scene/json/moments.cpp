#include "scene/json/moments.hpp"

#include <mulli/fields.hpp>
#include "scene/io/text.hpp"

#include <algorithm>

namespace mulli::scene {
namespace {

using Kind = Json::Kind;

auto has_key(std::string_view key) {
  return [key](const Json& member) { return same_word(member.key, key); };
}

void choose_for_entry(Json& entry, Moment moment, MomentMarks& marks) {
  const Json* start = entry.find("at_start");
  const Json* gone = entry.find("gone");
  if (start == nullptr && gone == nullptr) return;
  const bool later = start != nullptr && start->kind == Kind::Boolean && start->number == 0;
  if (gone != nullptr && gone->kind != Kind::Boolean) marks.fault = gone;
  if (start != nullptr && start->kind != Kind::Object && !later) marks.fault = start;
  if (marks.fault != nullptr) return;
  marks.has_start = true;
  if (moment == Moment::Start ? later : gone != nullptr && gone->number != 0) marks.absent.insert(&entry);
  std::vector<Json> changes = moment == Moment::Start && start != nullptr ? start->items : std::vector<Json>();
  std::erase_if(entry.items, has_key("at_start"));
  std::erase_if(entry.items, has_key("gone"));
  for (Json& change : changes) {
    std::erase_if(entry.items, has_key(change.key));
    if (change.kind != Kind::Null) entry.items.push_back(std::move(change));
  }
}

}  // namespace

MomentMarks choose_moment(Json& root, Moment moment) {
  MomentMarks marks;
  for (Json& member : root.items) {
    if (same_word(member.key, "world") || same_word(member.key, "rule_state")) choose_for_entry(member, moment, marks);
    for_each_list([&](auto list) {
      if (!same_word(member.key, list.key)) return;
      for (Json& entry : member.items) choose_for_entry(entry, moment, marks);
    });
  }
  return marks;
}

Json entry_for_both(Json saved, const Json& start) {
  if (saved.kind == Kind::Null) {
    saved = start;
    saved.add("gone", {.kind = Kind::Boolean, .number = 1});
    return saved;
  }
  if (start.kind == Kind::Null) {
    saved.add("at_start", {.kind = Kind::Boolean});
    return saved;
  }
  Json changes{.kind = Kind::Object};
  for (const Json& member : start.items) {
    if (std::ranges::find(saved.items, member) == saved.items.end()) changes.items.push_back(member);
  }
  for (const Json& member : saved.items) {
    if (start.find(member.key) == nullptr) changes.add(member.key, {});
  }
  if (!changes.items.empty()) saved.add("at_start", std::move(changes));
  return saved;
}

}  // namespace mulli::scene
