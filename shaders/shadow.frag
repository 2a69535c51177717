// The shadow pass writes only depth.
void main() {
#ifdef BALL_SHADOW
  vec2 p = 2.0 * gl_PointCoord - 1.0;
  if (dot(p, p) > 1.0) discard;
#endif
}
