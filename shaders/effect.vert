// With POINTS defined, each vertex is a point sprite with a radius. Otherwise it is a corner of a quad.

layout(location = 0) in vec4 position_radius;
layout(location = 1) in vec4 color;
layout(location = 2) in vec3 corner_uv;

uniform vec2 blend_factors;  // the fraction of its colour that a particle adds, and of the background that it hides

#ifdef POINTS
flat out vec4 tint;
#else
out vec4 tint;
out vec3 uv;
#endif

void main() {
  vec3 eye_position = position_radius.xyz;
#ifdef STAIN
  eye_position *= 0.998;  // moves a stain toward the eye, to avoid z-fighting with its surface
#endif
  gl_Position = to_clip * vec4(eye_position, 1.0);
  // Alpha-blended particles, such as smoke, are lit by the scene. Glowing and additive ones are emissive.
  vec3 lit = blend_factors.y < 1.0 ? vec3(1.0) : to_screen(min(mix(vec3(0.2, 0.23, 0.32), vec3(1.0), daylight) +
                                                            0.5 * point_lighting(eye_position, vec3(0.0)), 1.0));
  tint = vec4(color.rgb * lit * blend_factors.x, blend_factors.y) * color.a;
#ifdef POINTS
  gl_PointSize = 2.0 * position_radius.w / pixel_width(gl_Position.w);
#else
  uv = corner_uv;
#endif
}
