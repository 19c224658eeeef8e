#pragma once

#include <array>
#include <cstdint>

/// The geometry of cube maps, from "Cube Map Face Selection" and "Cube Map Edge Handling" in the specification.
namespace vksg::sim::images {

using Direction = std::array<float, 3>;

/// The face that a direction points at. The faces are numbered +X, -X, +Y, -Y, +Z, -Z.
std::uint32_t faceOf(const Direction& direction);

/// Where the direction meets the face, from 0 to 1 across and down.
std::array<float, 2> pointOnFace(std::uint32_t face, const Direction& direction);

/// How the result of pointOnFace() moves when the direction changes by `change`.
std::array<float, 2> changeOnFace(std::uint32_t face, const Direction& direction, const Direction& change);

struct FaceTexel {
    std::uint32_t face;
    std::int32_t x;
    std::int32_t y;
};

/// Takes a texel that lies one step beyond one edge of its face, and gives the texel of the next face that is there.
FaceTexel acrossEdge(const FaceTexel& texel, std::int32_t width);

} // namespace vksg::sim::images
