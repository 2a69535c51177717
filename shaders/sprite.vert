layout(location = 0) in vec4 position_radius;
layout(location = 1) in vec4 color;

flat out vec4 paint;

void main() {
  gl_Position = to_clip * vec4(position_radius.xyz, 1.0);
  // Half as wide again as the particle, for the soft rim. One too small to draw grows, and fades to match.
  float width = 3.0 * position_radius.w / (pixel_angle * max(gl_Position.w, 1e-6));
  gl_PointSize = clamp(width, 2.5, 128.0);
  paint = vec4(color.rgb, color.a * clamp(width / 2.5, 0.1, 1.0));
}
