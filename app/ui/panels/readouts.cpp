// The drawer's read-only pages: Energy, Body and Engine.
#include "ui/panels/drawer.hpp"

#include "measure/number_format.hpp"
#include "tools/support/annotations.hpp"
#include "ui/widgets/chart.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace mulli::app {
namespace {

/// Returns the width of each of `count` equal columns, at most `widest` em.
float column_width(float count, float widest) {
  return std::min(std::floor((ImGui::GetContentRegionAvail().x - (count - 1) * em(kColumnGap)) / count), em(widest));
}

struct EnergyRow {
  const char* name;
  const char* key;
  double joules;
  const char* help;
};

/// Draws one entry of the energy account with a bar under it. A click on it plots the entry.
void energy_row(EditorState& editor, const EnergyRow& row, double largest, ImU32 bar) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const auto share = static_cast<float>(std::min(std::abs(row.joules) / largest, 1.0));
  const float width = ImGui::GetContentRegionAvail().x;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({at.x, at.y + em(1) + 1}, {at.x + width, at.y + em(1) + 3}, ImGui::GetColorU32(ImGuiCol_FrameBg));
  draw.AddRectFilled({at.x, at.y + em(1) + 1}, {at.x + std::round(share * width), at.y + em(1) + 3}, bar);
  const double step = std::pow(10.0, std::floor(std::log10(largest)) - 4);
  value_row(row.name, format_number(step * std::round(row.joules / step), "J"));
  tooltip(fmt::format("{}\nClick to plot it", row.help));
  if (ImGui::IsItemClicked()) add_plot(editor, std::string("energy.") + row.key);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + 3);
}

void vector_rows(std::string_view name, const glm::dvec3& value, std::string_view unit) {
  const auto rounded = [&](double part) {
    const double step = std::max(std::pow(10.0, std::floor(std::log10(glm::length(value) + 1e-30)) - 2), 1e-4);
    return format_number(step * std::round(part / step), {}, 3);
  };
  value_row(name, unit, tints().faint);
  value_row("", fmt::format("{},  {},  {}", rounded(value.x), rounded(value.y), rounded(value.z)));
}

/// Draws a matrix of numbers between brackets.
void matrix(const std::vector<std::vector<std::string>>& rows, float cell, bool axes_in_color = false) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 size(cell * static_cast<float>(rows[0].size()) + em(0.6F), em(1.3F) * static_cast<float>(rows.size()));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      const float right = at.x + cell * static_cast<float>(column + 1);
      const ImU32 color =
          axes_in_color && row < 3 && column < 3 ? im(glm::mix(kAxisColors.at(column), Color(1), 0.35F)) : tints().text;
      draw_text({right - width_of(rows[row][column]), at.y + 2 + em(1.3F) * static_cast<float>(row)}, color,
                rows[row][column], right);
    }
  }
  for (const auto& [x, inward] : {std::pair(at.x + 0.5F, 4.0F), std::pair(at.x + size.x - 0.5F, -4.0F)}) {
    const std::array<ImVec2, 4> bracket{
        {{x + inward, at.y + 0.5F}, {x, at.y + 0.5F}, {x, at.y + size.y + 0.5F}, {x + inward, at.y + size.y + 0.5F}}};
    ImGui::GetWindowDrawList()->AddPolyline(bracket.data(), 4, tints().faint, ImDrawFlags_None, 1.0F);
  }
  ImGui::Dummy({size.x, size.y + 4});
}

/// Formats a value with as many decimals as give a number of size `scale` about four significant figures.
std::string fixed(double value, double scale = 1) {
  const int decimals = std::clamp(3 - static_cast<int>(std::floor(std::log10(std::max(scale, 1e-30)))), 0, 99);
  if (decimals > 5 || scale >= 1e6) return format_number(std::abs(value) < 1e-4 * scale ? 0 : value, {}, 2);
  const std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
  return (value < 0 && digits.find_first_of("123456789") != std::string::npos ? "−" : "") + digits;
}

void draw_quaternion(const glm::quat& q) {
  value_row("x", fixed(q.x));
  value_row("y", fixed(q.y));
  value_row("z", fixed(q.z));
  value_row("w", fixed(q.w));
  const glm::vec3 axis = unit_or_up({q.x, q.y, q.z});
  const float angle = 2 * std::atan2(glm::length(glm::vec3(q.x, q.y, q.z)), q.w);
  text(fmt::format("{:.1f}° about", glm::degrees(angle)), tints().faint);
  text(fmt::format("{}, {}, {}", fixed(axis.x, 10), fixed(axis.y, 10), fixed(axis.z, 10)), tints().faint);
}

struct Phase {
  const char* name;
  double (*ms)(const StepStats&);
};

constexpr std::array<Phase, 6> kPhases{{
    {"Broad phase", [](const StepStats& s) { return s.broad_phase_ms; }},
    {"Narrow phase", [](const StepStats& s) { return s.narrow_phase_ms; }},
    {"Islands", [](const StepStats& s) { return s.islands_ms; }},
    {"Solver", [](const StepStats& s) { return s.solver_ms - s.islands_ms; }},
    {"Effects", [](const StepStats& s) { return s.effects_ms; }},
    {"The rest",
     [](const StepStats& s) {
       return std::max(s.total_ms - s.broad_phase_ms - s.narrow_phase_ms - s.solver_ms - s.effects_ms, 0.0);
     }},
}};

/// Draws the time of each phase for recent steps. The axis follows the 95th percentile, because one slow step would
/// flatten the others.
void draw_phase_graph(const std::deque<StepStats>& timings) {
  std::vector<double> totals{0.01};
  for (const StepStats& stats : timings) totals.push_back(stats.total_ms);
  std::ranges::sort(totals);
  const Chart chart({glm::dvec2(-1.0 * Recorder::kStepsTimed, 0), glm::dvec2(0, 1.3 * totals[totals.size() * 19 / 20])},
                    "steps", "ms");
  double x = -static_cast<double>(timings.size());
  for (const StepStats& stats : timings) {
    double below = 0;
    for (std::size_t phase = 0; phase < kPhases.size(); ++phase) {
      const double above = below + kPhases.at(phase).ms(stats);
      chart.block({x, std::exchange(below, above)}, {x + 1, above}, curve_color(phase));
    }
    ++x;
  }
}

}  // namespace

void draw_energy(EditorState& editor) {
  const EnergyAccount* found = editor.workspace.recorder.energy().at(editor.world().step_count());
  if (found == nullptr) return;
  const EnergyAccount& e = *found;
  const double largest = std::max({e.moving, e.turning, std::abs(e.gravitational), e.elastic, std::abs(e.held()),
                                   std::abs(e.opening), std::abs(e.put_in()), std::abs(e.taken_out()), 1e-6});
  const float width = column_width(4, 15);
  const auto column = [&](const char* title, double sum, std::size_t color, std::initializer_list<EnergyRow> rows) {
    begin_column(title, width, format_number(std::abs(sum) < 1e-5 * largest ? 0 : sum, "J"));
    for (const EnergyRow& row : rows) energy_row(editor, row, largest, curve_color(color));
    ImGui::EndChild();
  };
  column("Held", e.held(), 0,
         {{"Moving", "moving", e.moving, "Kinetic energy of the centres of mass"},
          {"Turning", "turning", e.turning, "Kinetic energy of rotation"},
          {"Gravity", "gravitational", e.gravitational, "Gravitational energy, with heights from the origin"},
          {"Elastic", "elastic", e.elastic, "In springs and gas"}});
  column("Put in", e.opening + e.put_in(), 2,
         {{"At first", "opening", e.opening, "All that was held when the account was opened"},
          {"Motors", "motors", e.motors, "With thrusters, muscles and kinematic bodies"},
          {"Fields", "fields", e.fields, "The work of force fields"},
          {"The hand", "hand", e.hand, "The work of your grab"},
          {"Edits", "edits", e.edits, "What was added, changed, shot or poured"}});
  column("Taken out", e.taken_out(), 1,
         {{"Friction", "friction", e.friction, "Sliding, twisting, rolling and brakes"},
          {"Impacts", "impacts", e.impacts, "With limits, cables that snap taut and springs that break"},
          {"Damping", "damping", e.damping, "Dampers and drag"},
          {"Soft things", "soft", e.soft,
           "Inside cloth, hair and liquid. Found by difference, so it hides their numerical error"}});
  begin_column("Remainder", width, fmt::format("{:.2f}%", 100 * std::abs(e.remainder()) / largest));
  energy_row(editor, {"Error", "remainder", e.remainder(), "Numerical error: held + taken out − put in"}, largest,
             curve_color(5));
  value_row("Since", fmt::format("{:.2f} s", editor.workspace.recorder.energy_since()));
  vector_rows("Momentum", e.momentum, "kg·m/s");
  vector_rows("Angular", e.angular_momentum, "kg·m²/s");
  tooltip("Angular momentum about the origin");
  ImGui::EndChild();
}

void draw_body_readout(EditorState& editor) {
  const World& world = editor.world();
  const std::vector<BodyId> bodies = only<BodyId>(editor.document().selection());
  if (bodies.empty())
    return text("Select a body to see its quaternion, its matrix and its inertia tensor.", tints().faint);
  const BodyId id = bodies.front();
  const float cell = std::min(std::floor((ImGui::GetContentRegionAvail().x - em(12)) / 7), em(5));
  begin_column("Quaternion", em(8.5F));
  draw_quaternion(world.rotation(id));
  ImGui::EndChild();

  const glm::dmat4 transform = world.transform(id);
  std::vector<std::vector<std::string>> rows(4);
  for (int i = 0; i < 16; ++i)
    rows[i % 4].push_back(fixed(transform[i / 4][i % 4], std::max(std::abs(transform[i / 4][i % 4]), 1.0)));
  rows[3] = {"0", "0", "0", "1"};
  begin_column("Transform", 4 * (cell - 4) + em(0.6F), "of " + label_of(world, id));
  matrix(rows, cell - 4, true);
  wrapped_text("Columns: its own x, y and z in the world, and its origin in metres", tints().faint);
  ImGui::EndChild();

  const glm::mat3 inertia = world.inertia(id);
  const glm::vec3 moments = principal_axes(world, id).moments;
  rows.assign(3, {});
  for (int i = 0; i < 9; ++i) rows[i % 3].push_back(fixed(inertia[i / 3][i % 3], moments.z > 0 ? moments.z : 1));
  begin_column("Inertia", 0, "in world axes, kg·m²");
  matrix(rows, cell + 4);
  text("Principal moments", tints().faint);
  text(fmt::format("{},  {},  {}", format_number(moments.x), format_number(moments.y), format_number(moments.z)));
  ImGui::EndChild();
}

void draw_engine_readout(EditorState& editor) {
  const World& world = editor.world();
  const std::deque<StepStats>& timings = editor.workspace.recorder.timings();
  const auto mean = [&](const auto& ms) {
    double sum = 0;
    for (const StepStats& stats : timings) sum += std::invoke(ms, stats);
    return fmt::format("{:.3f} ms", sum / static_cast<double>(std::max<std::size_t>(timings.size(), 1)));
  };
  const double brute = brute_force_pairs(world);
  const auto pairs = static_cast<double>(candidate_pairs(world).size());
  begin_column("Counts", em(10.5F));
  value_row("Pairs tested", format_number(pairs));
  tooltip("Pairs of bodies' convex parts that the broad phase hands on. Those that sleep are not among them");
  value_row("By brute force", format_number(brute));
  tooltip("Every convex part against every other");
  value_row("Share", brute > 0 ? format_number(100 * pairs / brute, "%", 2) : "–");
  value_row("In contact", format_number(world.stats().contacts));
  value_row("Awake islands", format_number(world.stats().islands));
  value_row("Sub-steps", format_number(world.stats().sub_steps));
  tooltip("The most that an island took");
  ImGui::EndChild();

  begin_column("Step", em(12), mean(&StepStats::total_ms) + " on average");
  for (std::size_t phase = 0; phase < kPhases.size(); ++phase) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddCircleFilled({at.x + 4, at.y + em(0.5F)}, 4, curve_color(phase));
    value_row(std::string("    ") + kPhases.at(phase).name, mean(kPhases.at(phase).ms));
  }
  ImGui::EndChild();
  ImGui::SameLine(0, em(kColumnGap));
  draw_phase_graph(timings);
}

}  // namespace mulli::app
