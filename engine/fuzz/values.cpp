#include "fuzz/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace mulli::fuzz {
namespace {

using scene::Json;
using Kind = Json::Kind;

template <class T>
constexpr T* kKind = nullptr;

Json text(std::string_view value) { return {.kind = Kind::Text, .text = std::string(value)}; }

/// A curve's points, a gradient's stops and a range's ends have to be in order.
void sort_items(Json& list) {
  std::ranges::stable_sort(list.items, {},
                           [](const Json& item) { return item.items.empty() ? item.number : item.items[0].number; });
}

}  // namespace

double Values::between(double low, double high) { return low + (high - low) * static_cast<double>(below(1001)) / 1000; }

double Values::extreme() {
  constexpr std::array kEdges{0.0,  1e-45, 1e-38,  1e-20, 1e-9,   1e-6,         1e-5,         1e-4,        1e-3,
                              0.01, 1.0,   2.0,    3.0,   3.1416, 16.0,         17.0,         32.0,        100.0,
                              1e3,  1e4,   99999., 1e5,   1e6,    9999999.,     1e7,          1e8,         1e9,
                              1e12, 1e15,  1e19,   1e30,  1e300,  2147483647.0, 4294967295.0, 3.4028234e38};
  const double size = one_in(4) ? between(1, 10) * std::pow(10, std::floor(between(-9, 9))) : pick(kEdges);
  return one_in(5) ? -size : size;
}

Json Values::number(bool whole) {
  const Range range = usual_.max > usual_.min ? usual_ : whole ? Range{0, 6} : Range{one_in(2) ? -1.0F : 0.0F, 1};
  const double value =
      one_in(8) != wild_ ? extreme() : between(range.min, range.max) * (whole && range.max > 50 ? 0.1 : 1);
  return {.kind = Kind::Number, .number = whole ? std::round(value) : value};
}

Json Values::reference(std::string_view noun) {
  Json place{.kind = Kind::Object};
  place.add(noun, {.kind = Kind::Number, .number = static_cast<double>(below(1 + below(6)))});
  return place;
}

Json Values::shape(std::size_t kinds) {
  auto shapes = []<class... Kinds>(const std::variant<Kinds...>&) { return std::array{Shape(Kinds{})...}; }(Shape{});
  const std::size_t kind = below(kinds);
  Json out{.kind = Kind::Object};
  out.add("type", text(kShapeWords.at(kind)));
  std::visit(
      [&]<class T>(T& one) {
        if ((std::is_same_v<T, Hull> || std::is_same_v<T, Mesh>)&&one_in(2)) return out.add("file", text("a.obj"));
        for (Field field : fields(one)) {
          if (field.range.max > 1) field.range = {0.05F, 1};
          out.add(field.key, of(field));
        }
      },
      shapes.at(kind));
  return out;
}

template <class T>
Json Values::draw(T* /*kind*/) {
  if constexpr (std::is_same_v<T, bool>) {
    return {.kind = Kind::Boolean, .number = static_cast<double>(below(2))};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return number(std::is_integral_v<T>);
  } else if constexpr (std::is_same_v<T, std::string>) {
    constexpr std::array kTexts{"", "a", "a 2", "a/0", "공 é", "\"%s\"\n,\\##", "time", "\x01"};
    return text(pick(kTexts));
  } else if constexpr (std::is_same_v<T, glm::quat>) {
    return draw(kKind<glm::vec4>);
  } else if constexpr (std::is_same_v<T, Range>) {
    Json ends = draw(kKind<glm::vec2>);
    sort_items(ends);
    return ends;
  } else if constexpr (std::is_same_v<T, LinkEnd> || std::is_same_v<T, Thing>) {
    return reference(one_in(2) ? "body" : "particle");
  } else if constexpr (std::is_same_v<T, Model>) {
    return {};
  } else if constexpr (std::is_same_v<T, Shape> || std::is_same_v<T, ConvexShape>) {
    return shape(std::variant_size_v<T>);
  } else {
    T def;
    return object(fields(def));
  }
}

template <class T>
Json Values::draw(std::optional<T>* /*kind*/) {
  return draw(kKind<T>);
}

template <class T>
Json Values::draw(std::vector<T>* /*kind*/) {
  Json list{.kind = Kind::List};
  for (std::size_t count = std::is_same_v<T, glm::vec3> ? 7 + below(9) : below(5); count > 0; --count)
    list.items.push_back(draw(kKind<T>));
  sort_items(list);
  return list;
}

template <glm::length_t Size, class T>
Json Values::draw(glm::vec<Size, T>* /*kind*/) {
  Json list{.kind = Kind::List};
  for (int i = 0; i < Size; ++i) list.items.push_back(draw(kKind<T>));
  return list;
}

template <class Tag>
Json Values::draw(Id<Tag>* /*kind*/) {
  std::string_view noun;
  for_each_list([&]<class List>(List list) {
    if (std::is_same_v<typename List::Id, Id<Tag>>) noun = list.noun;
  });
  return reference(noun);
}

Json Values::draw(Choice choice) { return text(pick(choice.words)); }

Json Values::of(const Field& field) {
  usual_ = field.is(Field::kColor) ? Range{0, 1} : field.range;
  return std::visit([this](auto kind) { return this->draw(kind); }, field.value);
}

Json Values::object(const std::vector<Field>& known) {
  Json out{.kind = Kind::Object};
  const std::size_t wanted = one_in(2) ? 3 : known.size() / 3;
  for (const Field& field : known) {
    const bool flag = std::holds_alternative<bool*>(field.value);
    const bool chosen = !field.is(Field::kState) && (below(known.size()) < wanted || (flag && one_in(2)));
    if (field.is(Field::kRequired | Field::kWritten) || chosen) out.add(field.key, of(field));
  }
  return out;
}

std::string Values::obj() {
  const std::size_t count = 4 + below(12);
  const bool on_a_grid = one_in(2);  // a grid gives coincident and collinear corners
  std::string out = "mtllib a.mtl\no a\n";
  for (std::size_t i = 0; i < 3 * count; ++i) {
    const double value = one_in(60) ? extreme() : on_a_grid ? std::round(between(-2, 2)) : between(-2, 2);
    out += fmt::format("{} {}{}", i % 3 == 0 ? "v" : "", value, i % 3 == 2 ? "\n" : "");
  }
  constexpr std::array kEndings{"", "/1", "//1", "/1/1", " \\\n"};
  for (std::size_t faces = 1 + below(10); faces > 0; --faces) {
    out += "f";
    for (std::size_t corners = 2 + below(8); corners > 0; --corners) {
      out += one_in(4) ? " -" : " ";
      out += std::to_string(1 + below(count));
      out += pick(kEndings);
    }
    out += "\n";
  }
  return out;
}

}  // namespace mulli::fuzz
