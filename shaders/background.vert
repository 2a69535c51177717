// Draws one triangle that covers the screen, at the far plane.

out vec3 sight;  // the direction from the eye, not normalised

void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
  // The first two rows of the view-projection matrix point along the camera's right and up.
  mat3 axes = transpose(mat3(to_clip));
  vec2 across = 0.5 * pixel_angle * screen_size * gl_Position.xy;
  sight = forward + across.x * normalize(axes[0]) + across.y * normalize(axes[1]);
}
