// Built for POINTS, each a dot with a radius, or for the corners of patches.

layout(location = 0) in vec4 position_radius;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 corner_weave;

uniform vec2 adds_hides;  // of a particle that covers the pixel

#ifdef POINTS
flat out vec4 paint;
#else
out vec4 paint;
out vec3 weave;
#endif

void main() {
  vec3 place = position_radius.xyz;
#ifdef STAIN
  place *= 0.998;  // toward the eye, clear of the surface that it lies on
#endif
  gl_Position = to_clip * vec4(place, 1.0);
  // What hides as much as it adds is matter, and needs light to be seen by.
  vec3 lit = adds_hides.y < 1.0 ? vec3(1.0) : to_screen(min(mix(vec3(0.2, 0.23, 0.32), vec3(1.0), daylight) +
                                                            0.5 * lamplight(place, vec3(0.0)), 1.0));
  paint = vec4(color.rgb * lit * adds_hides.x, adds_hides.y) * color.a;
#ifdef POINTS
  gl_PointSize = 2.0 * position_radius.w / (pixel_angle * max(gl_Position.w, 1e-6));
#else
  weave = corner_weave;
#endif
}
