// This shader is compiled once for each Shading, with the names of its material and its texture defined.

in vec3 eye_position;
NORMAL_INTERPOLATION in vec3 normal;
in vec3 local;
in vec3 shadow_coord;
flat in vec3 half_size;
TINT_INTERPOLATION in vec4 tint;  // the colour, with an alpha of 1 if selected
#ifndef UNTEXTURED
in vec3 texture_position;
flat in vec2 scale_seed;
#endif
#ifdef STRIPED
in float stripe;
#endif

uniform sampler2DShadow shadow_map;
#ifdef PAINTED
uniform sampler2D picture;
#endif

out vec4 result;

#ifdef WHITE
const vec3 kSelected = vec3(0.0, 0.3, 0.6);
#else
const vec3 kSelected = vec3(1.0);
#endif

// Returns 0 in shadow and 1 in full sunlight.
float sun_visibility() {
#ifdef SOFT_SHADOWS
  float lit = 0.0;
  for (int i = 0; i < 9; ++i) {
    lit += texture(shadow_map, shadow_coord + vec3(vec2(i % 3 - 1, i / 3 - 1) * shadow_step, 0.0)) / 9.0;
  }
#else
  float lit = texture(shadow_map, shadow_coord);
#endif
  return max(lit, beyond_shadow_map(shadow_coord));
}

// Returns 1 on a box's edges, fading to 0 within `width` metres of them.
float near_edge(float width) {
  vec3 inside = half_size - abs(local);
  float second_nearest = max(min(inside.x, inside.y), min(max(inside.x, inside.y), inside.z));
  return clamp(1.0 - second_nearest / width, 0.0, 1.0);
}

// Returns the sign of `wave`, antialiased over one pixel.
float smooth_sign(float wave) { return clamp(wave / (fwidth(wave) + 1e-9), -1.0, 1.0); }

// Returns how much lighter the floor is on the lines at whole numbers, of which every fifth is stronger. The lines fade
// out where they are too dense to resolve.
float grid_lines(vec2 cell) {
  vec2 cells_a_pixel = fwidth(cell) + 1e-6;
  vec2 nearest = round(cell);
  vec2 line = max(1.0 - abs(cell - nearest) / cells_a_pixel, 0.0);
  vec2 fifth = step(fract(0.2 * nearest + 0.1), vec2(0.2));
  line *= max(mix(0.14 - 0.7 * cells_a_pixel, 0.34 - 0.6 * cells_a_pixel, fifth), 0.0);
  return max(line.x, line.y);
}

vec3 surface_color(float pixel) {
  vec3 color = to_linear(tint.rgb);
#if defined(EDGED)
  float thinnest = min(min(half_size.x, half_size.y), half_size.z);
  color *= 1.0 - 0.5 * near_edge(1.5 * pixel) * min(0.5 * thinnest / pixel, 1.0);
#elif defined(MARKED)
  color *= 0.86 + 0.14 * smooth_sign(local.x) * smooth_sign(local.z);
#elif defined(PAINTED)
  color *= to_linear(texture(picture, local.xy).rgb);
#elif defined(FABRIC)
  vec2 bands = abs(fract(0.5 * local.xy + 0.25) - 0.5) - 0.25;
  color = mix(color, vec3(0.85), 0.13 + 0.065 * (smooth_sign(bands.x) + smooth_sign(bands.y)));
  color *= gl_FrontFacing ? 0.8 : 1.0;
#elif defined(STRAND)
  color *= local.x * mix(0.55, 1.1, local.y);  // each strand has its own shade, and the roots are darker
#elif defined(FLOOR)
  vec2 cell = (eye_position.xz + grid_origin) / grid_spacing;
  color *= 1.0 + grid_lines(cell) * max(normal.y, 0.0);
#endif
#ifdef STRIPED
  float band = 0.5 + 0.5 * smooth_sign(0.15 - abs(fract(stripe) - 0.5));
  color = mix(color, 0.25 + 0.6 * color, 0.6 * band * resolved(1.0, fwidth(stripe)));
#endif
  return color;
}

Surface surface_at(float pixel) {
#ifdef UNTEXTURED
  return textured(surface_color(pixel), vec3(0.0), 0.0, 0.0);
#else
  vec3 change = fwidth(texture_position);
  return textured(surface_color(pixel), texture_position, max(max(change.x, change.y), change.z), scale_seed.y);
#endif
}

// Adds the specular part of a microfacet model to the diffuse light. The sun's highlight has the GGX distribution, with
// Kelemen's visibility term. The sky's reflection has Schlick's Fresnel term, which roughness weakens at grazing angles.
vec3 reflect_light(Surface surface, vec3 diffuse, vec3 sun, vec3 n, vec3 to_eye) {
  vec3 head_on = mix(vec3(0.04), surface.color, surface.metalness);
  vec3 halfway = to_sun + to_eye;
  float length_squared = dot(halfway, halfway);
  float along = dot(n, halfway);
  float alpha = surface.roughness * surface.roughness;
  float spread = along * along * (alpha * alpha - 1.0) + length_squared;
  float highlight = min(alpha * alpha * length_squared / (spread * spread), 60.0);
  float facing = max(dot(n, to_eye), 0.0);
  float grazing = (1.0 - facing) * (1.0 - facing);
  vec3 fresnel = head_on + max(1.0 - surface.roughness - head_on, 0.0) * (grazing * grazing * (1.0 - facing));
  vec3 sky = reflection(2.0 * facing * n - to_eye, surface.roughness);
  return surface.color * diffuse * (0.96 - 0.8 * surface.metalness) + head_on * highlight * sun + fresnel * sky;
}

vec3 shade(Surface surface, vec3 n, vec3 to_eye) {
  float facing_sun = dot(n, to_sun);
  float lit = sun_visibility();
  vec3 sun = sunlight * (max(facing_sun, 0.0) * lit);
  vec3 light = ambient(n) + sun + point_lighting(eye_position, n);
#if defined(FLOOR) && defined(WHITE)
  return vec3(n.y > 0.5 ? 0.62 + 0.38 * lit : 0.7);
#elif defined(FLOOR) && defined(DARK) && defined(UNTEXTURED)
  return 0.55 * surface.color * light;
#elif defined(FLOOR) && defined(UNTEXTURED)
  return surface.color * light;
#else
  light += 0.35 * skylight.g * max(dot(n, to_eye), 0.0);  // so that faces in shadow still differ
#ifdef FABRIC
  return surface.color * (light + 0.3 * sunlight * max(-facing_sun, 0.0) * lit);  // the sun shines through
#else
  return reflect_light(surface, light, sun, n, to_eye);
#endif
#endif
}

// Kajiya and Kay's model: a thin cylinder is lit by the sine of the angle between its axis and the light.
vec3 shade_strand(vec3 color, vec3 axis, vec3 to_eye) {
  float along_sun = dot(axis, to_sun);
  float off_sheen = dot(axis, normalize(to_sun + to_eye));
  float sheen = local.x / (1.0 + 90.0 * off_sheen * off_sheen);
  vec3 sun = sunlight * mix(0.25, 1.0, sun_visibility());
  return color * (skylight + sun * sqrt(max(1.0 - along_sun * along_sun, 0.0))) +
         0.16 * sheen * sun * to_screen(color);
}

// Returns a liquid's colour with premultiplied alpha. At grazing angles it reflects more sky and is more opaque
// (Fresnel). Both effects are stronger than in real water, so that waves show under an empty sky.
vec4 shade_liquid(vec3 n, vec3 to_eye, float rim) {
  vec3 reflected = reflect(-to_eye, n);
  float gloss = max(dot(reflected, to_sun), 0.0);
  gloss /= 25.0 - 24.0 * gloss;
  float lit = sun_visibility();
  vec3 deep = to_linear(tint.rgb) * (0.6 * ambient(n) + 0.7 * mix(0.4, 1.0, lit) * sunlight * max(dot(n, to_sun), 0.0));
  float low = 1.0 - abs(reflected.y - 0.15);
  // Below the horizon it reflects itself. Anything darker would draw a thin line along its edge, which flickers.
  vec3 sky = mix(deep, skylight * (0.25 + 2.2 * low * low), clamp(4.0 * reflected.y + 1.0, 0.0, 1.0));
  vec3 color = to_screen(mix(deep, sky, min(0.02 + 0.9 * rim * sqrt(rim), 0.6)) + 1.2 * lit * gloss * gloss * sunlight +
                         0.2 * point_lighting(eye_position, n));
  return vec4(mix(color, kSelected, 0.25 * tint.a), 1.0) * (0.7 + 0.28 * rim);
}

void main() {
#ifdef OVERLAY
  result = vec4(tint.rgb, 1.0);
#else
  float range = length(eye_position);
  float pixel = range * pixel_angle;
  vec3 to_eye = -eye_position / range;
#if defined(EDGED) || defined(FLOOR)
  vec3 n = normal;  // a flat face has one normal
#else
  vec3 n = normalize(normal);
#endif
#if defined(FABRIC) || defined(FACETED) || defined(GLASS)
  n = gl_FrontFacing ? n : -n;
#endif
  float rim = 1.0 - abs(dot(n, to_eye));
  rim *= rim;
#if defined(LIQUID)
  result = shade_liquid(n, to_eye, rim);
#elif defined(GLASS)
  float opacity = 0.05 + 0.2 * rim + 0.15 * tint.a;
  result = vec4(tint.rgb * opacity, opacity);
#else
#ifdef STRAND
  rim = 0.0;
  vec3 color = to_screen(shade_strand(surface_color(pixel), n, to_eye));
#else
  vec3 color = to_screen(shade(surface_at(pixel), n, to_eye));
#endif
#if defined(FLOOR)
  color = mix(color, kSelected, 0.15 * tint.a);
#elif defined(EDGED)
  color = mix(color, kSelected, tint.a * max(0.1, min(2.0 * near_edge(3.0 * pixel), 1.0)));
#elif defined(FACETED)
  color = mix(color, kSelected, tint.a * min(0.18 + 1.6 * rim, 0.45));  // a whole flat face may be seen at a grazing angle
#else
  color = mix(color, kSelected, tint.a * min(0.18 + 1.6 * rim, 1.0));
#endif
  // Distant things fade into the background. A floor fades completely, so that it needs no horizon.
  float fog = max((range - setback) / target_distance - 0.9, 0.0);
#if defined(FLOOR) && defined(SKY)
  fog = min(1.25 * fog / (fog + 2.2), 1.0);
  fog *= fog * (3.0 - 2.0 * fog);
#elif defined(FLOOR)
  fog = smoothstep(0.0, 1.0, fog / (fog + 1.0) * 1.4);
#else
  fog = 0.8 * fog * fog / (fog * fog + 16.0);
#endif
  result = vec4(mix(color, fog_color(gl_FragCoord.xy), fog), 1.0);
#if defined(GEL) && defined(CRYSTAL)
  result *= min(0.3 + 0.7 * rim + 0.6 * max(color.g - 0.85, 0.0) + 0.3 * tint.a, 1.0);
#elif defined(GEL)
  result *= 0.7 + 0.3 * rim;
#elif defined(IMAGE)
  result *= 0.4 + 0.4 * rim;
#endif
#endif
#endif
}
