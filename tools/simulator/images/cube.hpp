#pragma once

#include <array>
#include <cmath>
#include <cstdint>

/// The geometry of cube maps, from "Cube Map Face Selection" and "Cube Map Edge Handling" in the specification.
namespace vksg::sim::images {

using Direction = std::array<float, 3>;

struct FaceTexel {
    std::uint32_t face;
    std::int32_t x;
    std::int32_t y;
};

struct SignedAxis {
    std::size_t axis;
    int sign;
};

/// For each face of a cube, the axes that run across it, down it, and out of it.
inline constexpr std::array<std::array<SignedAxis, 3>, 6> faceAxes{{{{{2, -1}, {1, -1}, {0, 1}}},
                                                                    {{{2, 1}, {1, -1}, {0, -1}}},
                                                                    {{{0, 1}, {2, 1}, {1, 1}}},
                                                                    {{{0, 1}, {2, -1}, {1, -1}}},
                                                                    {{{0, 1}, {1, -1}, {2, 1}}},
                                                                    {{{0, -1}, {1, -1}, {2, -1}}}}};

/// Transforms a vector to a cube face's axes: across the face, down it, and out of it.
template <class Number>
std::array<Number, 3> seenFrom(std::uint32_t face, const std::array<Number, 3>& vector) {
    std::array<Number, 3> seen{};
    for (std::size_t i = 0; i < 3; ++i) {
        const auto [axis, sign] = faceAxes.at(face)[i];
        seen[i] = static_cast<Number>(sign) * vector[axis];
    }
    return seen;
}

/// The face that a direction points at. The faces are numbered +X, -X, +Y, -Y, +Z, -Z.
inline std::uint32_t faceOf(const Direction& direction) {
    std::uint32_t major = 0;
    for (std::uint32_t axis = 1; axis < 3; ++axis)
        if (std::abs(direction[axis]) >= std::abs(direction[major])) major = axis;
    return 2 * major + (direction[major] < 0 ? 1 : 0);
}

/// Returns the 2D texture coordinates, from 0 to 1, at which `direction` meets the cube face.
inline std::array<float, 2> pointOnFace(std::uint32_t face, const Direction& direction) {
    const auto [across, down, out] = seenFrom(face, direction);
    return {(across / out + 1) / 2, (down / out + 1) / 2};
}

/// Returns the derivative of the 2D coordinates on a cube face, given the derivative `change` of the direction.
inline std::array<float, 2> changeOnFace(std::uint32_t face, const Direction& direction, const Direction& change) {
    const Direction at = seenFrom(face, direction);
    const Direction by = seenFrom(face, change);
    const auto along = [&](std::size_t i) { return (at[2] * by[i] - at[i] * by[2]) / (2 * at[2] * at[2]); };
    return {along(0), along(1)};
}

/// Maps a texel that lies one step beyond an edge of its cube face to the matching texel of the adjacent face.
inline FaceTexel acrossEdge(const FaceTexel& texel, std::int32_t width) {
    // Coordinates here count half texels from the cube's centre, so each face is `width` away. Folding the texel over
    // the edge puts it one unit inside the plane of its old face.
    const std::array<std::int32_t, 3> seen{2 * texel.x + 1 - width, 2 * texel.y + 1 - width, width - 1};
    std::array<std::int32_t, 3> centre{};
    std::uint32_t face = texel.face;
    for (std::size_t i = 0; i < 3; ++i) {
        const auto [axis, sign] = faceAxes.at(texel.face)[i];
        centre[axis] = sign * seen[i];
        if (std::abs(seen[i]) > width) face = 2 * static_cast<std::uint32_t>(axis) + (centre[axis] < 0 ? 1 : 0);
    }
    const auto [across, down, out] = seenFrom(face, centre);
    return {face, (across + width - 1) / 2, (down + width - 1) / 2};
}

} // namespace vksg::sim::images
