#pragma once

// The Rules tab, and the card of variables and parts over the scene.

#include "ui/panels/panels.hpp"

#include <optional>
#include <string>

namespace mulli::app {

Tab rules_tab();

/// Draws the goal and the box of a challenge, and the variables that are shown over the scene, at the top right of the
/// viewport. It sets `editor.dashboard`.
void draw_dashboard(EditorState& editor, const Rect& scene);

/// Draws a text field that completes names, and into which a click in the scene puts a name. Returns whether Enter was
/// pressed in it.
bool formula_field(EditorState& editor, std::string& text, TextKind kind, const char* hint, bool focus);

/// The form in which the editor's draft of a rule is written.
class RuleForm {
 public:
  void draw(EditorState& editor);

 private:
  void check(const EditorState& editor);
  void field(EditorState& editor, const internal::RulePlace& place, std::string& text, TextKind kind, const char* hint);
  void vector_fields(EditorState& editor, internal::RulePlace place, std::vector<std::string>& components,
                     const char* unit);
  void action_fields(EditorState& editor, std::size_t index);
  void show_problem(EditorState& editor, const internal::RulePlace& place, const std::string& text) const;
  void finish(EditorState& editor) const;

  std::optional<internal::RuleProblem> problem_;
  /// `problem_` is that of this rule, in this scene and revision.
  std::optional<std::tuple<RuleDef, std::uint64_t, std::uint64_t>> checked_;
  bool entered_ = false;
  std::optional<internal::RulePlace> tabbed_from_;
  bool passing_focus_ = false;  ///< whether the next field that is drawn gets the keyboard
};

/// Draws the section of the Rules tab in which a challenge is made.
void draw_challenge_form(EditorState& editor);
/// Draws menu items for the scene's parts, the selection and the built-in parts. It adds the chosen one to the scene's
/// parts if need be, and returns its name.
std::optional<std::string> draw_part_menu(EditorState& editor);

}  // namespace mulli::app
