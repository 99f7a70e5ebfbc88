/// \file
/// \brief Units of measure.
#pragma once
#include <cstdint>
#include "series.h"

/// Tenths of a degree Celsius.
using Decidegrees = std::int32_t;
