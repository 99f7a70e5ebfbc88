/// \file
/// \brief One measurement.
#pragma once
#include <chrono>
#include "units.h"

/// A temperature and the time it was taken.
struct Reading {
    std::chrono::seconds time;  ///< Since the station started.
    Decidegrees value;          ///< The temperature.
};
