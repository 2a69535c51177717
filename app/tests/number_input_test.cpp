#include "measure/number_input.hpp"

#include <gmock/gmock.h>
#include <mulli/fields.hpp>

#include <numbers>

namespace mulli::app {
namespace {

TEST(TypedNumbers, TakeCommasArithmeticAndUnits) {
  struct Case {
    const char* text;
    const char* unit;
    double value;
  };
  constexpr double kPi = std::numbers::pi;
  for (const auto& [text, unit, value] : std::initializer_list<Case>{{"1,62", "m/s²", 1.62},
                                                                     {"0,125", "", 0.125},
                                                                     {" −.5e1 ", "m", -5},
                                                                     {"1/4", "", 0.25},
                                                                     {"2*(3+4)^2 - sqrt(16)", "N", 94},
                                                                     {"-2^2", "", -4},
                                                                     {"50 cm", "m", 0.5},
                                                                     {"1/4 m", "m", 0.25},
                                                                     {"1 m + 20\u00a0cm", "m", 1.2},
                                                                     {"36 km/h", "m/s", 10},
                                                                     {"500 g", "kg", 0.5},
                                                                     {"g/6", "m/s²", 9.80665 / 6},
                                                                     {"2,7 g/cm³", "kg/m³", 2700},
                                                                     {"90°", "rad", kPi / 2},
                                                                     {"pi rad", "°", 180},
                                                                     {"60 rpm", "rad/s", 2 * kPi},
                                                                     {"3 kN·m", "N·m/rad", 3000},
                                                                     {"30%", "", 0.3},
                                                                     {"2×", "×", 2},
                                                                     {"2 min", "s", 120},
                                                                     {"unlimited", "N", HUGE_VAL}}) {
    EXPECT_DOUBLE_EQ(read_number(text, unit), value) << text;
  }
}

TEST(TypedNumbers, AreRefusedWithTheReasonRatherThanTakenInPart) {
  for (const auto& [text, reason] :
       std::initializer_list<std::pair<const char*, const char*>>{{"", "missing"},
                                                                  {"3 +", "missing"},
                                                                  {"(1", "bracket"},
                                                                  {"1 000", "\"000\" is not"},
                                                                  {"5 apples", "apples"},
                                                                  {"0x10", "x10"},
                                                                  {"1,000", "1000 or 1.000"},
                                                                  {"1.000,5", "two decimal marks"},
                                                                  {"2 kg", "converted to m"},
                                                                  {"1 + 2 cm", "one kind"},
                                                                  {"1/0", "no number"},
                                                                  {"sqrt(-1)", "no number"},
                                                                  {"1e999", "1e999"}}) {
    EXPECT_THAT([typed = text] { read_number(typed, "m"); }, testing::ThrowsMessage<Error>(testing::HasSubstr(reason)));
  }
  EXPECT_THROW(read_number("1 Hz", "rad/s"), Error);
  EXPECT_THROW(read_number("1 m", ""), Error);
  EXPECT_THROW(read_number(std::string(100000, '('), ""), Error);
}

TEST(TypedNumbers, KnowTheUnitOfEveryField) {
  for_each_list([]<class List>(List) {
    typename List::Def def;
    for (const Field& field : fields(def)) {
      if (field.unit.empty()) continue;
      const std::string typed = (field.unit.starts_with("1") ? "2 * " : "2 ") + std::string(field.unit);
      EXPECT_DOUBLE_EQ(read_number(typed, field.unit), 2) << field.unit;
    }
  });
}

}  // namespace
}  // namespace mulli::app
