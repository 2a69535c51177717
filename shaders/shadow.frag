// The shadow pass writes only depth.

#ifdef SQUARES
in vec2 square_coord;
#else
#define square_coord gl_PointCoord
#endif

void main() {
#ifdef BALL_SHADOW
  vec2 p = 2.0 * square_coord - 1.0;
  if (dot(p, p) > 1.0) discard;
#endif
}
