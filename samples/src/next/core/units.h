/// \file
/// \brief Units of measure.
#pragma once
#include <cstdint>

/// Tenths of a degree Celsius.
using Decidegrees = std::int32_t;
