flat in vec4 ball;
flat in vec4 tint;  // the colour, with an alpha of 1 if selected
flat in vec3 sun;
flat in vec3 glow;

#ifdef SQUARES
in vec2 square_coord;
#else
#define square_coord gl_PointCoord
#endif

out vec4 result;

void main() {
  vec2 p = 2.0 * square_coord - 1.0;
  float squared = 1.0 - dot(p, p);
  if (squared < 0.0) discard;
  // The first three rows of the view-projection matrix point along the camera's axes.
  mat3 axes = transpose(mat3(to_clip));
  vec3 n = p.x * normalize(axes[0]) - p.y * normalize(axes[1]) - sqrt(squared) * normalize(axes[2]);
  vec4 clip = to_clip * vec4(ball.xyz + n * ball.w, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
  vec3 light = ambient(n) * (0.8 + 0.5 * squared) + sun * max(0.85 * dot(n, to_sun) + 0.15, 0.0) + 0.5 * glow;
  result = vec4(mix(to_screen(to_linear(tint.rgb) * light), vec3(1.0), 0.25 * tint.a), 1.0);
}
