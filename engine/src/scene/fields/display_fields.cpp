#include "scene/fields/field_parts.hpp"

namespace mulli {

std::vector<Field> fields(OverlayDef& def) {
  return {
      {"velocity", &def.velocity, "", {}, "An arrow for the velocity of the centre of mass", 0, "Arrows"},
      {"spin", &def.spin, "", {}, "An arrow for the angular velocity, along the axis by the right-hand rule"},
      {"momentum", &def.momentum, "", {}, "Arrows for momentum, and for angular momentum about the centre of mass"},
      {"forces", &def.forces, "", {}, "An arrow for each force, by its source, and one for their sum"},
      {"arrow_size", &def.arrow_size, "×", {0.1F, 10}, "Times the size that fits the picture"},
      {"centres", &def.centres, "", {}, "Centres of mass, and the common centre of several things", 0, "Motion"},
      {"axes", &def.axes, "", {}, "Principal axes, with the moment of inertia about each"},
      {"trails", &def.trails, "", {}, "The path of the centre of mass"},
      {"strobe", &def.strobe, "", {}, "Images at equal intervals"},
      {"trail_time", &def.trail_time, "s", {0.5F, 20}, "How far back trails and strobe images go"},
      {"strobe_period", &def.strobe_period, "s", {0.05F, 1}, "Between two strobe images"},
      {"contacts", &def.contacts, "", {}, "Contact points, with their normals and depths", 0, "Engine"},
      {"separation", &def.separation, "", {}, "A pair's separating axis, with the shadow of each on it"},
      {"boxes", &def.boxes, "", {}, "The bounding box that the broad phase holds for each convex part"},
      {"cells", &def.cells, "", {}, "The nodes or cells of the broad phase, coloured by depth"},
      {"pairs", &def.pairs, "", {}, "A line between each two parts whose boxes overlap"},
      {"islands", &def.islands, "", {}, "One colour for things that are solved together"},
      {"sleep", &def.sleep, "", {}, "Colour things by whether they are asleep"},
      {"joints", &def.joints, "", {}, "Each joint's frames and limits"},
      {"cell_depth", &def.cell_depth, "", {-1, 16}, "The only depth of the broad phase to show; -1 for all"},
  };
}

std::vector<Field> fields(PlotDef& def) {
  static constexpr scene::Words<3> kFits{"none", "line", "parabola"};
  return {
      {"y", &def.y, "", {}, "A formula for each curve", Field::kRequired},
      {"x", &def.x, "", {}, "The formula along the horizontal axis"},
      {"names", &def.names, "", {}, "A name for each curve. One with none shows its formula"},
      {"fit", scene::choice(def.fit, kFits), "", {}, "What is fitted to each curve"},
  };
}

std::vector<Field> fields(ViewDef& def) {
  std::vector<Field> all = fields(def.camera);
  all.insert(all.begin(), {"name", &def.name, "", {}, "Shown in the View menu", Field::kRequired});
  return all;
}

std::vector<Field> fields(GroupDef& def) {
  return {
      {"name", &def.name, "", {}, "Shown in the outline"},
      {"members", &def.members, "", {}, "The things in it", Field::kRequired},
      {"hidden", &def.hidden, "", {}, "Its members are simulated but not drawn"},
      {"locked", &def.locked, "", {}, "Its members cannot be selected or dragged"},
  };
}

std::vector<Field> fields(GaugeDef& def) {
  return {{"points", &def.points, "", {}, "Two for a ruler, three for a protractor", Field::kRequired}};
}

std::vector<Field> fields(GaugePointDef& def) {
  return {
      {"position", &def.position, "m", {}, "In the world, or from the centre of what it is on, in that thing's axes"},
      {"on", &def.on, "", {}, "The body, particle or cloth that it moves with"},
      {"point", &def.point, "", {}, "On a cloth, the index of its point"},
  };
}

std::vector<Field> fields(SliderDef& def) {
  return {
      {"label", &def.label, "", {}, "Shown beside it", Field::kRequired},
      {"field", &def.field, "", {}, "What it sets, such as ball.mass", Field::kRequired},
      {"range", &def.range, "", {}, "Left out, the field's usual one"},
  };
}

std::vector<Field> fields(PredictionDef& def) {
  return {
      {"label", &def.label, "", {}, "What is compared", Field::kRequired},
      {"law", &def.law, "", {}, "As a textbook prints it. Left out, the predicted formula is shown"},
      {"predicted", &def.predicted, "", {}, "A formula for what theory says", Field::kRequired},
      {"measured", &def.measured, "", {}, "A formula for what the simulation does", Field::kRequired},
      {"unit", &def.unit, "", {}, "Of both"},
      {"tolerance", &def.tolerance, "", scene::kFraction, "The share of the prediction within which the two agree"},
  };
}

std::vector<Field> fields(LessonDef& def) {
  return {
      {"text", &def.text, "", {}, "Paragraphs"},
      {"select", &def.select, "", {}, "The names of the things that are selected at first"},
      {"sliders", &def.sliders, "", {}, "Fields for the reader to change"},
      {"predictions", &def.predictions, "", {}, "Each is shown beside its measurement"},
      {"panel", &def.panel, "", {}, "That is open at first: plots, energy, contact, body or engine"},
  };
}

}  // namespace mulli
