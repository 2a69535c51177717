// Solid textures, which are functions of the position in a body's own axes and so move with it. One of UNTEXTURED,
// WOOD, STEEL, STONE, RUBBER, ICE, CRYSTAL (glass) and WEAVE (fabric) is defined.

struct Surface {
  vec3 color;       // linear
  float roughness;  // from 0, a mirror, to 1
  float metalness;  // 0 or 1
};

// Returns smooth noise from -1 to 1 with features about half a unit wide. It warps waves by other waves, which costs a
// software renderer a fraction of what lattice noise does.
float solid_noise(vec3 p) {
  vec3 turned = vec3(p.x + 0.6 * p.y, p.y - 0.53 * p.z, p.z + 0.71 * p.x);
  return dot(wave(turned + 0.3 * wave(0.61 * turned.zxy + 0.37 * p.yzx)), vec3(1.0 / 3.0));
}

// Returns 1 for detail of a frequency that the pixels can resolve, and 0 for detail that would flicker.
float resolved(float frequency, float pixel) { return clamp(1.5 - 3.0 * frequency * pixel, 0.0, 1.0); }

// `p` is scaled so that a body is a unit or two wide, and has the body's longest side along x. `pixel` is a pixel's
// width in the same units.
Surface textured(vec3 color, vec3 p, float pixel, float seed) {
  vec3 q = p + seed * vec3(17.0, 5.0, 11.0);
#if defined(WOOD)
  // Growth rings circle a pith that runs beside the body, and darken through each year.
  vec3 warp = wave(q * vec3(0.21, 0.9, 0.8) + 0.17 * q.yxx);
  vec2 from_pith = p.yz + vec2(0.5 + seed, 1.1 - 1.6 * seed) + 0.05 * (warp.xy + warp.zx);
  float year = fract(9.0 * length(from_pith));
  float ring = min(year * year, 6.0 - 6.0 * year) - 0.25;
  return Surface(color * (0.95 + 0.06 * warp.z - vec3(0.5, 0.65, 0.75) * ring * resolved(9.0, pixel)), 0.55, 0.0);
#elif defined(STEEL)
  float patina = solid_noise(1.5 * q);
  float brushed = wave(vec3(23.0, 37.0, 0.0) * (q.y + q.z)).x * resolved(23.0, pixel);
  return Surface(color * (0.92 + 0.26 * patina + 0.04 * brushed), 0.3 - 0.14 * patina, 1.0);
#elif defined(STONE)
  // Each small cell of a tilted lattice is one grain, whose shade is a hash of its place.
  uvec3 cell = uvec3(ivec3(floor(34.0 * (q + 0.45 * q.yzx)))) * uvec3(7919u, 104729u, 1299709u);
  uint mixed = cell.x ^ cell.y ^ cell.z;
  float grain = float((mixed * mixed * 2654435761u) >> 24u) / 128.0 - 1.0;
  float mottle = solid_noise(0.9 * q) + 0.5 * solid_noise(2.7 * q.zxy) * resolved(3.0, pixel);
  return Surface(color * (0.98 + 0.15 * mottle + 0.3 * grain * abs(grain) * resolved(17.0, pixel)), 0.85, 0.0);
#elif defined(RUBBER)
  // The mould leaves two seams and a pattern of dimples.
  float seam = clamp((0.025 - min(abs(p.x), abs(p.z))) / pixel + 0.5, 0.0, 1.0) * resolved(8.0, pixel);
  vec3 dimples = wave(12.0 * p);
  return Surface(color * (0.9 + 0.14 * dimples.x * dimples.y * dimples.z * resolved(14.0, pixel)) * (1.0 - 0.8 * seam), 0.65, 0.0);
#elif defined(ICE)
  // Cracks are flat, and show only where the ice is cloudy.
  float cloud = solid_noise(0.9 * q);
  vec3 from_cracks = abs(fract(1.1 * (q + vec3(0.7, -0.5, 0.6) * q.yzx) + 0.04 * cloud) - 0.5);
  float crack = max(1.0 - min(min(from_cracks.x, from_cracks.y), from_cracks.z) / (0.004 + 1.5 * pixel), 0.0);
  crack *= clamp(0.5 + 2.0 * cloud, 0.0, 1.0) * resolved(4.0, pixel);
  return Surface(mix(color * (0.66 + 0.2 * cloud), vec3(1.0), 0.8 * crack), 0.16, 0.0);
#elif defined(CRYSTAL)
  float streak = max(1.0 - 7.0 * abs(solid_noise(0.7 * q)), 0.0);
  return Surface(mix(0.6 * color, vec3(1.0), 0.3 * streak), 0.1, 0.0);
#elif defined(WEAVE)
  // A check of wide bands lies over the threads.
  vec3 bands = clamp(wave(1.9 * p + 0.13) / (16.0 * pixel), -1.0, 1.0) * resolved(2.0, pixel);
  float threads = dot(wave(19.0 * p), vec3(0.07)) * resolved(19.0, pixel);
  return Surface(mix(color, vec3(0.8), 0.14 + dot(bands, vec3(0.045))) * (0.9 + threads), 0.95, 0.0);
#else
  return Surface(color, 0.42, 0.0);
#endif
}
