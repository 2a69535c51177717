#pragma once

#include "document/document.hpp"

#include <optional>

namespace mulli::app {

/// Moves a camera after what the keys drive, and turns it with a vehicle that has wheel joints.
class ChaseCamera {
 public:
  /// Eases the camera after the vehicle or character that a key has driven last, over this much real time, s.
  void chase(CameraDef& camera, const Document& document, double seconds);
  /// Turns the camera with a vehicle that it is centred on, as that was `lag` seconds before the present step.
  void turn_with(CameraDef& camera, const World& world, BodyId body, float lag);
  /// Leaves the camera to the user until a key drives something again.
  void stop();
  /// Puts the camera back to where it was before the first chase, if there has been one.
  void go_back(CameraDef& camera);

 private:
  /// Turns the camera by a share of what its heading lags behind the body's.
  void turn(CameraDef& camera, const World& world, BodyId body, double share, float lag);

  BodyId chased_;
  BodyId turned_with_;
  double heading_ = 0;  ///< that of `turned_with_` which the camera has caught up with, rad
  std::optional<CameraDef> before_chase_;
};

}  // namespace mulli::app
