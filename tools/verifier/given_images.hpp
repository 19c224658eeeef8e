#pragma once

#include "verifier/resources.hpp"

/// Matches the images and samplers that a job names with those that the shader declares. All of it throws BadInput.
namespace tools::verifier {

/// Gives the pictures their formats, extents and files. It comes before the job's buffers are applied.
void applyGivenImages(Resources& resources, const Job& job);

/// Once the buffers are applied too: each picture with contents must have as many bytes as its extent needs.
void checkPictures(Resources& resources, const Job& job, const Subject& subject);

/// A sampler for each descriptor that has one.
void addSamplers(Resources& resources, const Job& job, const Subject& subject);

} // namespace tools::verifier
