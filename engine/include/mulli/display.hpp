#pragma once

// The overlays, plots and lesson of a scene. The sandbox draws these; Formula in <mulli/runtime.hpp> evaluates their
// formulas.

#include <mulli/math.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace mulli {

struct OverlayDef {
  bool velocity = false;
  bool spin = false;
  bool momentum = false;
  bool forces = false;
  bool centres = false;
  bool axes = false;
  bool trails = false;
  bool strobe = false;
  bool contacts = false;
  bool boxes = false;
  bool cells = false;
  bool pairs = false;
  bool islands = false;
  bool sleep = false;
  bool joints = false;
  bool separation = false;
  float arrow_size = 1;         ///< multiplies the arrow length that fits the view
  float trail_time = 3;         ///< how far back trails and strobe images go, s
  float strobe_period = 0.25F;  ///< s
  int cell_depth = -1;          ///< the only depth of the broad phase to show; -1 for all
};

/// What is drawn behind the scene.
enum class Backdrop : std::uint8_t { Sky, Dark, White };

enum class CurveFit : std::uint8_t { None, Line, Parabola };

/// A plot of the formulas `y` against the formula `x`.
struct PlotDef {
  std::vector<std::string> y;
  std::string x = "time";
  std::vector<std::string> names;  ///< of the curves, in order; a curve with none shows its formula
  CurveFit fit = CurveFit::None;   ///< what is fitted to each curve, by least squares
};

/// A field that a lesson lets its reader change.
struct SliderDef {
  std::string label;
  std::string field;  ///< such as "ball.mass"
  Range range;        ///< left empty, it is the field's usual range
};

/// A formula that theory predicts, shown beside one that measures the simulation.
struct PredictionDef {
  std::string label;
  std::string law;  ///< the law as a textbook prints it
  std::string predicted;
  std::string measured;
  std::string unit;
  float tolerance = 0.02F;  ///< the relative error within which the two count as agreeing
};

struct LessonDef {
  std::vector<std::string> text;    ///< paragraphs
  std::vector<std::string> select;  ///< the names of the things that are selected at first
  std::vector<SliderDef> sliders;
  std::vector<PredictionDef> predictions;
  std::string panel;  ///< the panel that is open at first
};

}  // namespace mulli
