#pragma once

#include <mulli/fields.hpp>
#include "scene/json/moments.hpp"

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mulli::scene {

/// Fills definitions from a scene's JSON. It keeps the objects that have been read, so that later entries can refer to
/// them.
class ValueReader {
 public:
  ValueReader(const SceneSource& source, const Limits& limits, Moment moment = Moment::Saved);

  [[nodiscard]] const SceneSource& source() const { return source_; }
  [[nodiscard]] const Json& root() const { return root_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] const MomentMarks& marks() const { return marks_; }

  /// Reads an object into fields. Any key that is neither a field nor one of `others`, which the caller reads, is an
  /// error.
  void read_object(const Json& object, const std::vector<Field>& known,
                   std::span<const std::string_view> others = {}) const;
  void read_field(const Json& value, const Field& field) const;
  void expect(const Json& value, Json::Kind kind, std::string_view wanted) const;
  [[nodiscard]] const std::vector<Json>& list(const Json& value) const;
  /// The entries of a list at the top level of the file, or none if it is left out.
  [[nodiscard]] std::span<const Json> entries(std::string_view key) const;
  /// The mesh of the OBJ file that a value names. Each file is read once, however often it is named.
  [[nodiscard]] const Mesh& obj_file(const Json& file) const;

  /// Reads and prepares an entry of the list "shapes", which later entries may then name.
  void define_shape(const Json& entry);
  [[nodiscard]] const SharedShape& named_shape(const Json& name) const;
  /// These do the same for the lists "textures" and "models".
  void define_texture(const Json& entry);
  void define_model(const Json& entry);

  /// Lets later entries refer to an object, by its name and by its index in its list.
  void register_object(const Json& entry, const std::string& name, Thing thing);
  /// Lets later entries refer by name to an object that an entry made besides its own, such as a particle of an
  /// aggregate.
  void register_name(const Json& entry, const std::string& name, Thing thing);

  /// Returns the object that has a name in the file, which it need not have in the world.
  [[nodiscard]] std::optional<Thing> thing_named(const std::string& name) const {
    const auto found = named_.find(name);
    return found != named_.end() ? std::optional(found->second.thing) : std::nullopt;
  }

  /// Defers the references to this list of Thing and to later ones: they are read as null.
  void defer_references_from(std::size_t list) {
    first_deferred_ = list;
    any_deferred_ = false;
  }
  /// Whether any reference has been deferred since the last call.
  bool take_deferred() { return std::exchange(any_deferred_, false); }

  [[noreturn]] void fail(const Json& value, const std::string& cause) const;
  /// Rethrows an error about a definition, with the line and key path of the entry that it came from.
  [[noreturn]] void fail(const Json& entry, const Error& error) const;
  /// Returns the result of `call`. An Error that it throws is rethrown with the location of the entry.
  template <class Call>
  auto with_location(const Json& entry, const Call& call) const {
    try {
      return call();
    } catch (const Error& error) {
      fail(entry, error);
    }
  }

 private:
  struct Named {
    Thing thing;
    int line = 0;
  };

  [[nodiscard]] std::size_t word(const Json& value, std::span<const std::string_view> words) const;
  [[nodiscard]] Thing reference(const Json& value) const;

  template <class T>
  void read(const Json& value, T& out) const;
  template <class T>
  void read(const Json& value, std::optional<T>& out) const;
  template <class T>
  void read(const Json& value, std::vector<T>& out) const;
  template <glm::length_t Size, class T>
  void read(const Json& value, glm::vec<Size, T>& out) const;
  template <class Tag>
  void read(const Json& value, Id<Tag>& out) const;
  template <class... Shapes>
  void read(const Json& value, std::variant<Box, Shapes...>& out) const;
  template <class T>
  [[nodiscard]] T read_shape(const Json& value) const;
  /// Multiplies the points of a hull or a mesh by its "scale", if it has one.
  void apply_scale(const Json& shape, std::vector<glm::vec3>& points) const;
  void read(const Json& value, bool& out) const;
  void read(const Json& value, std::string& out) const;
  void read(const Json& value, glm::quat& out) const;
  void read(const Json& value, Range& out) const;
  void read(const Json& value, Model& out) const;
  /// Returns the entry of a list that a text names.
  template <class T>
  [[nodiscard]] const T& named_in(const std::map<std::string, T>& entries, std::string_view list,
                                  const Json& name) const;
  void read(const Json& value, LinkEnd& out) const;
  void read(const Json& value, Thing& out) const { out = reference(value); }
  [[nodiscard]] Color color(const Json& value) const;

  const SceneSource& source_;
  Limits limits_;
  Json root_;
  MomentMarks marks_;
  std::map<std::string, Named> named_;
  std::map<std::string, SharedShape> shapes_;
  std::map<std::string, std::shared_ptr<const std::string>> textures_;
  std::map<std::string, Model> models_;
  std::array<std::vector<Thing>, std::variant_size_v<Thing>> listed_;
  std::vector<std::string_view> nouns_;  ///< in the order of Thing
  std::size_t first_deferred_ = std::variant_size_v<Thing>;
  mutable bool any_deferred_ = false;
  mutable std::map<std::string, Mesh> obj_files_;
  mutable std::size_t obj_bytes_ = 0;
};

}  // namespace mulli::scene
