/// @file
/// A small ray tracer, which makes the picture that the demos work on.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

/// The scene of warpwise::rendered_scene().
namespace warpwise::scene {

/// A point, a direction, or a colour as red, green and blue.
struct Vector {
  float x;  ///< To the right.
  float y;  ///< Upwards.
  float z;  ///< Away from the viewer.

  /// The sum.
  Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  /// The difference.
  Vector operator-(Vector other) const { return *this + other * -1; }
  /// A multiple.
  Vector operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
  /// The dot product.
  float dot(Vector other) const { return x * other.x + y * other.y + z * other.z; }
  /// The same direction, with length 1.
  Vector unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

/// A sphere that lies on the floor, so that the height of its centre is its radius.
struct Sphere {
  Vector centre;  ///< Where it is.
  Vector colour;  ///< In full light.

  /// How far the ray goes before it hits the sphere: infinity if it misses.
  float distance(Vector from, Vector direction) const {
    const Vector to_centre = centre - from;
    const float along = to_centre.dot(direction);
    const float inside = centre.y * centre.y - to_centre.dot(to_centre) + along * along;
    return along > 0 && inside > 0 ? along - std::sqrt(inside) : INFINITY;
  }
};

/// A red, a green and a blue one.
inline constexpr std::array<Sphere, 3> kSpheres = {{{{-1.5F, 0.7F, 3.6F}, {0.9F, 0.2F, 0.15F}},
                                                    {{0.25F, 1, 4.8F}, {0.2F, 0.75F, 0.3F}},
                                                    {{1.45F, 0.5F, 3}, {0.2F, 0.4F, 0.95F}}}};

/// The colour that is seen along a ray, after at most `reflections` reflections.
inline Vector trace(Vector from, Vector direction, int reflections) {
  constexpr Vector kHaze = {0.85F, 0.9F, 0.95F}, kWhite = {1, 1, 1};
  float distance = direction.y < 0 ? -from.y / direction.y : INFINITY;
  const Sphere* hit = nullptr;
  for (const Sphere& sphere : kSpheres) {
    if (const float to_sphere = sphere.distance(from, direction); to_sphere < distance) {
      distance = to_sphere;
      hit = &sphere;
    }
  }
  if (std::isinf(distance)) return kHaze - Vector{0.9F, 0.6F, 0.1F} * direction.y;

  const Vector point = from + direction * distance;
  const Vector normal = hit != nullptr ? (point - hit->centre).unit() : Vector{0, 1, 0};
  const Vector sun = Vector{-0.5F, 0.8F, -0.45F}.unit();
  const bool is_shaded = std::any_of(kSpheres.begin(), kSpheres.end(), [&](const Sphere& sphere) {
    return std::isfinite(sphere.distance(point, sun));
  });
  const float light = 0.35F + (is_shaded ? 0 : 0.7F * std::max(normal.dot(sun), 0.0F));
  if (hit == nullptr) {
    const bool is_dark = std::fmod(std::floor(point.x) + std::floor(point.z), 2.0F) != 0;
    const Vector tile = is_dark ? Vector{0.3F, 0.27F, 0.25F} : Vector{0.95F, 0.9F, 0.8F};
    const float clarity = std::exp(-distance * distance / 300);
    return tile * (light * clarity) + kHaze * (1 - clarity);
  }
  const Vector mirrored = direction - normal * (2 * direction.dot(normal));
  const float glint = is_shaded ? 0 : std::pow(std::max(mirrored.dot(sun), 0.0F), 40.0F);
  const Vector own = hit->colour * light + kWhite * glint;
  return reflections == 0 ? own : own * 0.85F + trace(point, mirrored, reflections - 1) * 0.15F;
}

/// The colour at a point of the picture, whose centre is (0, 0) and whose top edge has `up` = 1.
inline Vector colour_at(float right, float up) {
  return trace({0, 1.5F, -0.6F}, Vector{right, up - 0.4F, 2.2F}.unit(), 1);
}

}  // namespace warpwise::scene
