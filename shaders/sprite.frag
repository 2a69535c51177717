flat in vec4 paint;

out vec4 result;

void main() {
  vec2 from_centre = 2.0 * gl_PointCoord - 1.0;
  float cover = max(1.0 - dot(from_centre, from_centre), 0.0);
  cover *= cover * paint.a;
  // It hides less than it adds, so a crowd glows.
  result = vec4(0.85 * paint.rgb * cover, 0.6 * cover);
}
